import type { ProviderKind } from "../api/generated";

/** That of the Stripe key. Most shops have no other, so it mostly goes unnamed. */
export const FIRST_ACCOUNT = "stripe";

export const providerNames: Record<ProviderKind, string> = { stripe: "Stripe", paypal: "PayPal" };

export const openAt: Record<ProviderKind, string> = {
  stripe: "Open in the Stripe Dashboard",
  paypal: "Open at PayPal",
};

interface InAccount {
  account: string;
  provider: ProviderKind;
}

/** "PayPal", or "Stripe (eu)" where the account's name says more than its provider's. */
export function accountOf({ account, provider }: InAccount) {
  return account === provider ? providerNames[provider] : `${providerNames[provider]} (${account})`;
}

/** "Stripe has", or "Stripe and PayPal have". */
export function providersHave(all: { provider: ProviderKind }[]) {
  const names = [...new Set(all.map(({ provider }) => providerNames[provider]))];
  return `${names.join(" and ")} ${names.length > 1 ? "have" : "has"}`;
}
