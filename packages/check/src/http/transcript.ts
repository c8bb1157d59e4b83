const MAX_LINES = 16;
const MAX_WIDTH = 160;

/** HTTP as it was on the wire, with its line ends spelled out. */
export function transcribe(text: string): string {
  if (text === "") return "nothing";
  const lines = text
    .split(/(?<=\n)/)
    .map((line) => line.slice(0, MAX_WIDTH).replaceAll("\r", "\\r").replaceAll("\n", "\\n"));
  return [...lines.slice(0, MAX_LINES), ...(lines.length > MAX_LINES ? ["…"] : [])].join("\n");
}
