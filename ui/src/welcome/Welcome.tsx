import { GraduationCap, Radio, Users } from "lucide-react";
import logo from "../../../icons/icon.svg";
import type { Status } from "../api/generated";
import { screen } from "../app/context";
import { switchTo } from "../app/workspaces";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { chooseBundle } from "../review/bundle";
import "./welcome.css";

export function Welcome({ status }: { status: Status }) {
  return (
    <main className="stage">
      <img src={logo} alt="" />
      <h1>Counterfoil</h1>
      <p className="soft">Answer “was I charged twice?” with facts, and refund exactly once.</p>
      {status.fault && <Notice tone="bad">{status.fault}</Notice>}
      <div className="columns doors">
        <section className="card stack">
          <GraduationCap />
          <h2>Practise first</h2>
          <p className="soft grow">Made-up cases and payments. No keys, no money.</p>
          <Button kind="strong" run={() => switchTo("practice")}>
            Start practising
          </Button>
        </section>
        <section className="card stack">
          <Radio />
          <h2>Connect Stripe or PayPal</h2>
          <p className="soft grow">Have its key ready, and an Anthropic key to use Claude.</p>
          <Button run={() => (status.has_live ? switchTo("live") : screen.set("go-live"))}>
            Go live
          </Button>
        </section>
      </div>
      <Button kind="quiet" icon={Users} run={() => screen.set("team-up")}>
        Join or set up a team
      </Button>
      <Button kind="quiet" run={chooseBundle}>
        Open an audit file…
      </Button>
    </main>
  );
}
