import {
  ArrowLeftRight,
  ChartNoAxesColumn,
  ClipboardCheck,
  Inbox,
  Layers,
  Radar,
  Settings,
  Stamp,
} from "lucide-react";
import type { Role } from "../api/generated";

export const places = [
  { id: "inbox", title: "Inbox", icon: Inbox },
  { id: "approvals", title: "Approvals", icon: Stamp },
  { id: "writes", title: "Refunds", icon: ArrowLeftRight },
  { id: "sweep", title: "Sweep", icon: Radar },
  { id: "backlog", title: "Backlog", icon: Layers },
  { id: "review", title: "Review", icon: ClipboardCheck },
  { id: "reports", title: "Reports", icon: ChartNoAxesColumn },
  { id: "settings", title: "Settings", icon: Settings },
] as const;

type Place = (typeof places)[number]["id"];

/** A role's own work stands at the top of the rail, and it starts on the first. */
const ownWork: Record<Role, [Place, ...Place[]]> = {
  agent: ["inbox", "backlog", "sweep"],
  supervisor: ["approvals", "inbox", "writes"],
  reviewer: ["review", "reports"],
  admin: ["inbox", "approvals", "writes"],
  service: ["inbox"],
};

export const firstPlace = (role: Role) => ownWork[role][0];

export function railOf(role: Role) {
  const own = ownWork[role].flatMap((id) => places.filter((place) => place.id === id));
  return { own, rest: places.filter((place) => !own.includes(place)) };
}
