import { call } from "../api/desk";
import { toast } from "./toasts";

export async function copy(text: string, confirmation = "Copied.") {
  await call("copy", { text });
  toast.done(confirmation);
}
