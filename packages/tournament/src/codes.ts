import { type Random, randomBelow } from "@battleship/core";

/** Crockford's base 32, which has no I, L, O or U. Twelve of these are 60 bits. */
const DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH = 12;

export function makeCode(random: Random): string {
  const group = (): string => Array.from({ length: LENGTH / 3 }, () => DIGITS[randomBelow(random, 32)]).join("");
  return `entry-${group()}-${group()}-${group()}`;
}

/** Such a name is always taken for a code, so that a mistyped one is never shown to others. */
export function isMeantAsCode(text: string): boolean {
  return /^[\s"']*entry\p{Pd}/iu.test(text);
}

/** What identifies a code, however it was heard or typed: in any case, with O for 0, with or without its prefix. */
export function digitsOfCode(text: string): string | undefined {
  const typed = text.toUpperCase().replaceAll(/[^0-9A-Z]/g, "");
  const digits = typed.length > LENGTH ? typed.replace(/^ENTRY/, "") : typed;
  return digits.length === LENGTH ? digits.replaceAll("O", "0").replaceAll(/[IL]/g, "1") : undefined;
}
