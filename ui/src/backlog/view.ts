import { screen } from "../app/context";
import { store } from "../kit/store";

export const backlogViews = { cases: "Open cases", batches: "Batches", replies: "Ready replies" };
export const approvalViews = { queue: "One by one", table: "Table" };

export const backlogView = store<keyof typeof backlogViews>("cases");
export const approvalView = store<keyof typeof approvalViews>("queue");

export function showBacklog(view: keyof typeof backlogViews) {
  backlogView.set(view);
  screen.set("backlog");
}

export function showApprovalTable() {
  approvalView.set("table");
  screen.set("approvals");
}
