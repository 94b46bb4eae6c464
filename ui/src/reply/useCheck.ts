import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { deskQuery } from "../api/desk";
import type { CaseId } from "../api/generated";

const CHECK_AFTER_MS = 80;

/** The latest check. It is `current` only if it is of exactly this text. */
export function useCheck(id: CaseId, text: string) {
  const [asked, setAsked] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setAsked, CHECK_AFTER_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  const { data, error, isPlaceholderData } = useQuery({
    ...deskQuery("check_reply", { id, text: asked }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const current = data !== undefined && asked === text && !isPlaceholderData && !error;
  return { reply: data, current, error };
}
