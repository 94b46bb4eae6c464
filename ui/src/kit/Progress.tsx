import { Label, ProgressBar } from "react-aria-components";

export function Progress({ label, done, total }: { label: string; done: number; total: number }) {
  return (
    <ProgressBar className="stack tight" value={done} maxValue={Math.max(total, 1)}>
      {({ percentage }) => (
        <>
          <div className="row">
            <Label className="grow">
              <strong>{label}</strong>
            </Label>
            <span className="soft figure">
              {done} of {total}
            </span>
          </div>
          <div className="track" data-tone="accent">
            <div style={{ width: `${percentage}%` }} />
          </div>
        </>
      )}
    </ProgressBar>
  );
}
