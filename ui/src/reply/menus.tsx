import { Languages, ListPlus } from "lucide-react";
import { Menu as AriaMenu, Header, MenuSection, MenuTrigger, Popover } from "react-aria-components";
import { act, useDesk } from "../api/desk";
import type { CaseView, Language } from "../api/generated";
import { useCommands } from "../commands/registry";
import { languages } from "../format/languages";
import { Button } from "../kit/Button";
import { commandItem, Menu } from "../kit/Menu";

export function LanguageMenu({ view, before }: { view: CaseView; before: () => Promise<void> }) {
  const others = (Object.keys(languages) as Language[]).filter((it) => it !== view.language);
  const commands = others.map((language) => ({
    title: `Reply in ${languages[language]}`,
    run: () => before().then(() => act("choose_language", { id: view.id, language })),
  }));
  useCommands(commands);
  return (
    <Menu commands={commands}>
      <Button kind="quiet" icon={Languages}>
        {languages[view.language]}
      </Button>
    </Menu>
  );
}

interface InsertProps {
  view: CaseView;
  insert: (words: string) => void;
}

export function InsertMenu(props: InsertProps) {
  return (
    <MenuTrigger>
      <Button kind="quiet" icon={ListPlus} label="Insert a sentence" />
      <Popover className="popover" offset={4} placement="top" crossOffset={-60}>
        <Insertions {...props} />
      </Popover>
    </MenuTrigger>
  );
}

function Insertions({ view: { id }, insert }: InsertProps) {
  const sentences = useDesk("sentences", { id }).data ?? [];
  const saved = Object.entries(useDesk("saved_replies", {}).data ?? {});
  const item = (title: string, words = title) => commandItem({ title, run: () => insert(words) });
  return (
    <AriaMenu
      className="menu insertions"
      renderEmptyState={() => (
        <p className="soft">Nothing to insert until the payments are read.</p>
      )}
    >
      {saved.length > 0 && (
        <MenuSection>
          <Header className="small">Saved replies</Header>
          {saved.map(([name, words]) => item(name, words))}
        </MenuSection>
      )}
      {sentences.length > 0 && (
        <MenuSection>
          <Header className="small">True of this case now</Header>
          {sentences.map(({ text }) => item(text))}
        </MenuSection>
      )}
    </AriaMenu>
  );
}
