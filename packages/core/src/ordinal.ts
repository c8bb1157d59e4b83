const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
/** Made when first needed, since it is slow to make and most commands never need it. */
let rules: Intl.PluralRules | undefined;

/** "1st", "22nd" and so on. */
export function ordinal(number: number): string {
  rules ??= new Intl.PluralRules("en", { type: "ordinal" });
  return `${number}${SUFFIXES[rules.select(number)] ?? "th"}`;
}
