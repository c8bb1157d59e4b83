const PLAIN = /^\w[\w.:/-]*$/;
/** What sh, PowerShell or cmd acts on even between double quotes. PowerShell takes curly quotes for quotes. */
const ACTIVE_IN_DOUBLE_QUOTES = /["$`\\!%“”„\p{Cc}]/u;
/** What would get out of single quotes in one of them. To cmd they are no quotes at all. */
const ACTIVE_IN_SINGLE_QUOTES = /['‘’‚‛&|<>%\p{Cc}]/u;

/**
 * A text as one word of a command. A room's name comes from a link that anyone can make, so the word runs nothing
 * in any shell. It is the same text in every POSIX shell, and for usual names on Windows too.
 */
export function shellWord(text: string): string {
  if (PLAIN.test(text)) return text;
  if (!ACTIVE_IN_DOUBLE_QUOTES.test(text)) return `"${text}"`;
  if (!ACTIVE_IN_SINGLE_QUOTES.test(text)) return `'${text}'`;
  const inOctal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"$(printf '${text.replaceAll(/[^\p{L}\p{N} ]/gu, inOctal)}')"`;
}
