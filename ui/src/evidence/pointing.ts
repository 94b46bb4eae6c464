import type { PaymentId } from "../api/generated";
import { store } from "../kit/store";

/** The payments behind the fact under the caret or the pointer in the reply. */
export const pointedAt = store<PaymentId[]>([]);

/** Set while a reply is being edited: puts text at its caret. */
export const insertIntoReply = store<((text: string) => void) | null>(null);
