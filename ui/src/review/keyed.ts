/** For a list on the record, which never changes its order: each item's place is its key. */
export const keyed = <T>(items: T[]) => [...items.entries()];
