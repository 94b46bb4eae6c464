import type { Database } from "../api/generated";
import { Field } from "../kit/fields";

/** `making` also asks for the database user who makes the team. */
export function DatabaseFields({ making }: { making?: boolean }) {
  return (
    <>
      <Field
        label="Database address"
        name="url"
        placeholder={`postgres://${making ? "owner@" : ""}db.example.com/counterfoil`}
        hint={
          making
            ? "An empty database on PostgreSQL 15 or later, with a user who may create roles."
            : "Your admin has it, under Settings, Team."
        }
        isRequired
        autoFocus
      />
      {making && (
        <Field
          label="That user's password"
          name="password"
          type="password"
          hint="Used once, and never kept."
        />
      )}
      <Field
        label="Certificate authority file"
        name="ca"
        placeholder="/path/to/ca.pem"
        hint="Only if a private authority signed the server's certificate."
      />
    </>
  );
}

export function readDatabase(field: (name: string) => string): Database {
  return { url: field("url"), password: field("password"), ca: field("ca") };
}
