/** Control codes, and the marks that reorder or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Other people's text as one harmless line: what a terminal would obey is spelled out instead. */
export function harmless(text: string): string {
  return text.replaceAll(UNSAFE, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Prints one line, whatever is in it. */
export function say(line = ""): void {
  process.stdout.write(`${harmless(line)}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`battleship: ${harmless(line)}\n`);
}

/** Prints a report that may quote a program's output, line by line. */
export function sayLines(text: string): void {
  for (const line of text.split("\n")) say(line);
}
