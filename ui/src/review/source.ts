import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { call } from "../api/desk";
import type { CaseId } from "../api/generated";

/** Where a transcript comes from. The desk's answers are read again on a change; a bundle's never. */
export type Source = "desk" | "bundle";

export function useTranscript(source: Source, id: CaseId) {
  return useQuery({
    queryKey: [source, "transcript", id],
    queryFn: () => call(source === "desk" ? "transcript" : "bundle_transcript", { id }),
  });
}

export function useCaseAtStep(source: Source, id: CaseId, seq: number) {
  return useQuery({
    queryKey: [source, "case_at_step", id, seq],
    queryFn: () => call(source === "desk" ? "case_at_step" : "bundle_case_at_step", { id, seq }),
    placeholderData: keepPreviousData,
  });
}
