import { type Field, type Parser, Reader } from "@battleship/tcp/wire";

const BYTES_A_LINE = 13;
/** How many bytes are shown after the last field that could be read. */
const REST_SHOWN = 3 * BYTES_A_LINE;

/** The fields of a message, as far as it can be read. */
function fieldsOf(parser: Parser<unknown>, bytes: Buffer): Field[] {
  const reader = new Reader();
  const fields: Field[] = [];
  reader.fields = fields;
  reader.push(bytes);
  try {
    reader.read(parser);
  } catch {
    // The fields before the fault are what is wanted.
  }
  return fields;
}

/** A hex dump with one field a line, named, and a caret under the byte at `wrongAt`. */
export function dump(parser: Parser<unknown>, bytes: Buffer, wrongAt?: number): string {
  if (bytes.length === 0) return "nothing";
  const fields = fieldsOf(parser, bytes);
  const spans = fields.map(({ name, value, start, end }) => ({
    start,
    end,
    label: `${name} = ${JSON.stringify(value).slice(0, 60)}`,
  }));
  const start = fields.at(-1)?.end ?? 0;
  const end = Math.min(bytes.length, Math.max(start, wrongAt ?? 0) + REST_SHOWN);
  if (start < end)
    spans.push({
      start,
      end,
      label: `then: ${bytes.toString("latin1", start, Math.min(end, start + REST_SHOWN)).replaceAll(/[^ -~]/g, ".")}`,
    });

  const lines: string[] = [];
  for (const span of spans) {
    for (let at = span.start; at < span.end; at += BYTES_A_LINE) {
      const row = bytes.subarray(at, Math.min(at + BYTES_A_LINE, span.end));
      const isWrongRow = wrongAt !== undefined && wrongAt >= at && wrongAt < at + row.length;
      if (at - span.start >= REST_SHOWN && !isWrongRow) continue;
      const hex = row.toString("hex").replaceAll(/../g, "$& ");
      lines.push(
        `${`${at}`.padStart(4)}  ${hex.padEnd(3 * BYTES_A_LINE)} ${at === span.start ? span.label : ""}`.trimEnd(),
      );
      if (isWrongRow) lines.push(`${" ".repeat(6 + 3 * (wrongAt - at))}^^`);
    }
  }
  return lines.join("\n");
}

export function firstDifference(a: Buffer, b: Buffer): number {
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return at < 0 ? a.length : at;
}
