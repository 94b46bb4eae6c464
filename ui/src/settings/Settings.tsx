import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useWorkspace } from "../app/context";
import { Channels } from "../channels/Channels";
import { Notice } from "../kit/Notice";
import { Accounts } from "./Accounts";
import { Checks } from "./Checks";
import { Custody } from "./Custody";
import { Keys } from "./Keys";
import { People } from "./People";
import { Rehearsal } from "./Rehearsal";
import { Alerts, Budgets, Model, Policy } from "./rules";
import { Shop } from "./Shop";
import { Team } from "./Team";
import { settingsPage } from "./view";
import { Wording } from "./Wording";
import "./settings.css";

const sections = {
  People,
  Accounts,
  Channels,
  Policy,
  Shop,
  Budgets,
  Alerts,
  Drafting: Model,
  Wording,
  Keys,
  Team,
  "Backup and erasure": Custody,
  Checks,
  Rehearsal,
};

export function Settings() {
  const { me, mode, team } = useWorkspace();
  const page = settingsPage.useValue();
  const practice = mode === "practice";
  const shown = Object.entries(sections).filter(([, it]) => it !== (practice ? Team : Rehearsal));
  const anyones: unknown[] = [Checks, Rehearsal, Team, ...(team ? [Accounts, Keys, Channels] : [])];
  return (
    <Tabs
      className="screen"
      orientation="vertical"
      selectedKey={shown.some(([title]) => title === page) ? page : "People"}
      onSelectionChange={(key) => settingsPage.set(String(key))}
    >
      <div className="pane side">
        <h1 className="bar">Settings</h1>
        <TabList aria-label="Settings">
          {shown.map(([title]) => (
            <Tab key={title} id={title} className="list-item">
              {title}
            </Tab>
          ))}
        </TabList>
      </div>
      {shown.map(([title, Section]) => (
        <TabPanel key={title} id={title} className="scroll">
          <div className="settings">
            <h2>{title}</h2>
            {!me.administers && !anyones.includes(Section) && (
              <Notice>
                Only an admin can change these.
                {practice && " Switch to admin at the bottom left."}
              </Notice>
            )}
            <Section />
          </div>
        </TabPanel>
      ))}
    </Tabs>
  );
}
