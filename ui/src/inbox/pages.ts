import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { call, deskQuery, queries } from "../api/desk";
import type { CaseFilter } from "../api/generated";

const PAGE = 100;

/** A search goes through every case, whatever the filter. */
export function casePages(filter: CaseFilter, search: string) {
  return infiniteQueryOptions({
    queryKey: ["desk", "cases", filter, search],
    queryFn: ({ pageParam: offset }) =>
      call("cases", {
        query: {
          filter: search ? "all" : filter,
          state: null,
          search: search || null,
          email: null,
          limit: PAGE,
          offset,
        },
      }),
    initialPageParam: 0,
    getNextPageParam: (last, _, offset) => (last.length < PAGE ? null : offset + PAGE),
    select: ({ pages }) => [...new Map(pages.flat().map((row) => [row.id, row])).values()],
    placeholderData: keepPreviousData,
  });
}

/** Asked for before it is known that anyone is signed in, so that the inbox is drawn once, whole. */
export function prefetchInbox() {
  queries.prefetchInfiniteQuery(casePages("open", ""));
  queries.prefetchQuery(deskQuery("counts", {}));
}
