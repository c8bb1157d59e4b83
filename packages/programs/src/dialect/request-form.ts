import type { Cell } from "@battleship/core";
import { makeRequest, type PlainRequest, SHAPE_NAMES, shapeShot } from "@battleship/http/wire";

// Bytes are held as Latin-1 text, so no real request has a character above 255, and those can serve as placeholders.
export const X = "\u0100";
export const Y = "\u0101";
const PORT = "\u0102";

/** A request's bytes, with the placeholders X and Y for the two numbers that the client is given. */
export type RequestForm = string;

/** Two cells whose four numbers all differ, so that each byte that changes between them shows what it stands for. */
export const TELLING_CELLS: readonly [Cell, Cell] = [
  { col: 1, row: 2 },
  { col: 4, row: 7 },
];

/** Puts a placeholder for the port into a request's head. The body is left alone, since its length is declared. */
export function withoutPort(request: string, port: number): string {
  return request.replace(/^.*?(\n\r?\n|$)/s, (head) => head.replaceAll(`:${port}`, `:${PORT}`));
}

/** Finds the form from a client's requests for the two telling cells. */
export function learnRequestForm(first: string, second: string): RequestForm | undefined {
  if (first.length !== second.length) return undefined;
  const [a, b] = TELLING_CELLS;
  const places: Record<string, string> = { [`${a.col}${b.col}`]: X, [`${a.row}${b.row}`]: Y };
  const form = first.replaceAll(/\d/g, (digit, at) => places[digit + second.charAt(at)] ?? digit);
  return form.includes(X) && form.includes(Y) ? form : undefined;
}

export function transposed({ row, col }: Cell): Cell {
  return { row: col, col: row };
}

export function fillCell(form: string, { row, col }: Cell): string {
  return form.replaceAll(X, `${col}`).replaceAll(Y, `${row}`);
}

export function fillRequest(form: RequestForm, cell: Cell, port: number): string {
  return fillCell(form, cell).replaceAll(PORT, `${port}`);
}

/** The form of one of our own requests. */
export function requestFormOf(shape: (cell: Cell) => PlainRequest): RequestForm {
  const [first = "", second = ""] = TELLING_CELLS.map((cell) => makeRequest(shape(cell), `localhost:${PORT}`));
  return learnRequestForm(first, second) ?? first;
}

/** The forms in which a gateway calls a server. They are tried when the server's own client shows us no form. */
export const USUAL_FORMS = SHAPE_NAMES.map((shape) => requestFormOf((cell) => shapeShot(shape, cell)));

/** The request line, and the body if the shot is there. */
export function describeRequest(form: RequestForm): string {
  const [line = "", ...rest] = form.trim().split(/\r?\n/);
  const parts = [
    line.replace(/ *HTTP\/1\.\d$/, "").trim(),
    ...rest.filter((part) => part.includes(X) || part.includes(Y)),
  ];
  return parts.join(" with ").replaceAll(X, "{x}").replaceAll(Y, "{y}").replaceAll(PORT, "{port}");
}
