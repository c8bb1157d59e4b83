const PLAIN = /^\w[\w.:/-]*$/;
/** What sh, PowerShell or cmd acts on even between double quotes. PowerShell takes curly quotes for quotes. */
const ACTIVE_IN_DOUBLE_QUOTES = /["$`\\!%“”„\p{Cc}]/u;
/** What one of those shells acts on between single quotes. cmd does not treat single quotes as quotes at all. */
const ACTIVE_IN_SINGLE_QUOTES = /['‘’‚‛&|<>%\p{Cc}]/u;

/**
 * Quotes a text as one word of a command that users will paste. A room's name comes from a link that anyone can make,
 * so no shell may run any part of it. Every POSIX shell reads back the exact text, and Windows does for usual names.
 */
export function shellWord(text: string): string {
  if (PLAIN.test(text)) return text;
  if (!ACTIVE_IN_DOUBLE_QUOTES.test(text)) return `"${text}"`;
  if (!ACTIVE_IN_SINGLE_QUOTES.test(text)) return `'${text}'`;
  const inOctal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"$(printf '${text.replaceAll(/[^\p{L}\p{N} ]/gu, inOctal)}')"`;
}
