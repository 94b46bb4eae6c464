/** Every shortcut, once: commands take their keys from here, and the help sheet lists them. */
export const shortcutGroups = {
  "A case": {
    investigate: ["i", "Investigate"],
    approve: ["mod+y", "Approve"],
    toApprove: ["a", "Go to Approve, then ↵"],
    edit: ["e", "Edit the refund"],
    reject: ["x", "Reject"],
    reply: ["r", "Write or edit the reply"],
    release: ["mod+enter", "Send the reply, or else copy it"],
    dismiss: ["d", "Dismiss other mail"],
    note: ["t", "Add an internal note"],
    followUp: ["f", "Add the customer's follow-up"],
    take: ["m", "Assign to me"],
    refresh: ["u", "Read the payments again"],
  },
  "A transcript": {
    nextStep: ["]", "Next step"],
    previousStep: ["[", "Previous step"],
    comment: ["c", "Comment on the step"],
    score: ["s", "Score the case"],
  },
  "A table": {
    chooseAll: ["mod+a", "Choose all, or none"],
    onward: ["mod+enter", "Go on with those chosen"],
  },
  Anywhere: {
    palette: ["mod+k", "Command palette"],
    newCase: ["n", "New case"],
    search: ["/", "Search cases"],
    next: ["j", "Next in the list"],
    previous: ["k", "Previous in the list"],
    inbox: ["1", "Inbox"],
    approvals: ["2", "Approvals"],
    writes: ["3", "Refunds"],
    sweep: ["4", "Sweep"],
    backlog: ["b", "Backlog"],
    review: ["5", "Review"],
    reports: ["6", "Reports"],
    settings: ["mod+,", "Settings"],
    lock: ["mod+l", "Lock, or switch person"],
    help: ["?", "This sheet"],
  },
} as const;

const all = {
  ...shortcutGroups["A case"],
  ...shortcutGroups["A transcript"],
  ...shortcutGroups["A table"],
  ...shortcutGroups.Anywhere,
};

export const keysFor = (name: keyof typeof all): string => all[name][0];
