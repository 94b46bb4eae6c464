import { Sheet } from "../kit/dialogs";
import { Keys } from "../kit/Keys";
import { shortcutGroups } from "./shortcuts";
import "./commands.css";

export function HelpSheet() {
  return (
    <Sheet title="Keyboard shortcuts" wide light>
      <div className="shortcuts">
        {Object.entries(shortcutGroups).map(([group, shortcuts]) => (
          <section key={group}>
            <h3 className="eyebrow">{group}</h3>
            <dl>
              {Object.values(shortcuts).map(([keys, words]) => (
                <div key={keys} className="row">
                  <dt className="grow">{words}</dt>
                  <dd>
                    <Keys keys={keys} spoken />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="small">
        Single keys rest while you type. <Keys keys="escape" spoken /> leaves the reply or the
        search.
      </p>
    </Sheet>
  );
}
