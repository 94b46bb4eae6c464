import { LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { codeOf, messageOf } from "../api/desk";
import { Button } from "./Button";

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

interface Query<T> {
  data: T | undefined;
  error: unknown;
  refetch: () => Promise<unknown>;
}

/** The loading and failed states of a query. A failed re-read keeps what is shown, and says so,
 * unless the band above says it already. */
export function Loaded<T>(props: { query: Query<T>; children: (data: T) => ReactNode }) {
  const { data, error, refetch } = props.query;
  const retry = <Button run={refetch}>Try again</Button>;
  if (data !== undefined) {
    return (
      <>
        {props.children(data)}
        {error !== null && codeOf(error) !== "offline" && (
          <div className="toast outdated" data-tone="bad" role="alert">
            <TriangleAlert />
            <span>This may be out of date. {messageOf(error)}</span>
            {retry}
          </div>
        )}
      </>
    );
  }
  return error ? (
    <Empty icon={TriangleAlert} title="This could not be loaded">
      <p role="alert">{messageOf(error)}</p>
      {retry}
    </Empty>
  ) : (
    <div className="empty loading" role="status" aria-label="Loading">
      <LoaderCircle />
    </div>
  );
}
