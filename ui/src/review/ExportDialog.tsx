import { useState } from "react";
import { call } from "../api/desk";
import type { CaseId, Dates, Exported, ExportFormat } from "../api/generated";
import { count } from "../format/words";
import { Choice, Tick } from "../kit/fields";
import { Notice } from "../kit/Notice";
import type { Period } from "../reports/periods";
import { SaveDialog } from "../reports/SaveDialog";

const formats: Record<ExportFormat, string> = {
  bundle: "An audit file, which an auditor can verify",
  html: "A page, to read and print",
  csv: "A spreadsheet of their refunds and cancellations",
};

/** One case, or else the cases of a period. */
export function ExportDialog({ id, initial = "month" }: { id?: CaseId; initial?: Period }) {
  const [pseudonymise, setPseudonymise] = useState(false);
  function save(dates: Dates, field: (name: string) => string) {
    const format = field("format") as ExportFormat;
    return call("export", { order: { cases: id ? [id] : [], dates, format, pseudonymise } });
  }
  return (
    <SaveDialog
      title={id ? "Export this case" : "Export cases"}
      period={id ? undefined : { label: "Cases opened", initial }}
      save={save}
      receipt={(exported) => <Receipt exported={exported} />}
    >
      <Choice label="As" name="format" options={formats} initial="bundle" />
      <Tick checked={pseudonymise} onChange={setPseudonymise}>
        Leave out addresses, cards and anyone's words
      </Tick>
    </SaveDialog>
  );
}

function Receipt({ exported: { cases, file, signer, why_unsigned } }: { exported: Exported }) {
  return (
    <>
      <p className="prose">
        Exported {count(cases, "case")} to <code>{file}</code>
      </p>
      {signer && (
        <p>
          Signed by <code>{signer}</code>. Give the reader this fingerprint apart from the file.
        </p>
      )}
      {why_unsigned && <Notice tone="warn">The file is unsigned. {why_unsigned}</Notice>}
    </>
  );
}
