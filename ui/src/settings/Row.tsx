import type { ReactNode } from "react";

/** One of a list of `rows`. `children` stand at its end. */
export function Row(props: { title: string; about: ReactNode; children?: ReactNode }) {
  return (
    <li className="row">
      <div className="grow">
        <strong>{props.title}</strong>
        <p className="soft">{props.about}</p>
      </div>
      {props.children}
    </li>
  );
}
