import { Copy, Download, Mail } from "lucide-react";
import { call } from "../api/desk";
import type { CaseId, CaseView, Released as Release } from "../api/generated";
import { moment } from "../format/time";
import { deliveryStates } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { copy } from "../kit/copy";
import { Notice } from "../kit/Notice";
import { Prose } from "../kit/Prose";
import { toast } from "../kit/toasts";
import { Elsewhere, goesElsewhere } from "./recipient";

async function saveEml(id: CaseId) {
  const path = await call("save_eml", { id });
  if (path) toast.done(`Saved as ${path}`);
}

export function Released({ view, released }: { view: CaseView; released: Release }) {
  const { id, email } = view;
  const delivery = view.deliveries.findLast((it) => it.released === released.at);
  return (
    <section className="card released" aria-label="Final reply">
      <div className="card-part stack">
        <div className="row">
          <Mail />
          <h3 className="grow clip">Reply for {released.to}</h3>
          {delivery && <Badge look={deliveryStates[delivery.state]} />}
        </div>
        {goesElsewhere(email, released.to) && <Elsewhere writer={email} recipient={released.to} />}
        {released.outdated && (
          <Notice tone="warn">A refund has failed since, so this may no longer be true.</Notice>
        )}
        {released.stale && (
          <Notice>The payments could not be read, so it rests on older facts.</Notice>
        )}
        <Prose text={released.text} />
      </div>
      <div className="card-part row decision">
        <span className="small grow clip">
          {released.by}, {moment(released.at)}
        </span>
        <Button icon={Copy} run={() => copy(released.text)}>
          Copy
        </Button>
        <Button icon={Download} run={() => saveEml(id)}>
          Save as an email…
        </Button>
      </div>
    </section>
  );
}
