interface Denomination {
  currency: string;
  /** The provider's decimal places, which are not always ISO 4217's. */
  decimals: number;
}

// The C locale writes "$ 1250.00", which nobody has chosen.
const ownLocale = () =>
  new Intl.NumberFormat().resolvedOptions().locale.replace(/(-u-va)?-posix/i, "");

const formats = new Map<string, Intl.NumberFormat>();

export function money(amount: number, { currency, decimals }: Denomination, locale?: string) {
  const key = `${locale} ${currency} ${decimals}`;
  const format =
    formats.get(key) ??
    new Intl.NumberFormat(locale ?? ownLocale(), {
      style: "currency",
      currency,
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    });
  formats.set(key, format);
  return format.format(amount / 10 ** decimals);
}

/** Major units with no grouping, for a field that Rust will parse. */
export function plainAmount(amount: number, decimals: number) {
  return (amount / 10 ** decimals).toFixed(decimals);
}
