import type { Cell } from "@battleship/core";

/** The ways in which real servers want a shot, in the order in which they are tried. */
export const SHAPE_NAMES = ["both", "body", "bare", "json", "joined", "get-path", "get-body"] as const;
export type ShapeName = (typeof SHAPE_NAMES)[number];

export interface PlainRequest {
  /** The method and the target. */
  readonly line: string;
  readonly body?: string;
  readonly type?: string;
}

export function formOf({ row, col }: Cell): string {
  return `x=${col}&y=${row}`;
}

export function shapeShot(shape: ShapeName, cell: Cell): PlainRequest {
  const form = formOf(cell);
  const joined = form.replace("&", "");
  const shapes: Record<ShapeName, PlainRequest> = {
    both: { line: `POST /?${form}`, body: form },
    body: { line: "POST /", body: form },
    bare: { line: `POST ${form}`, body: form },
    json: { line: "POST /", body: `{"x": "${cell.col}", "y": "${cell.row}"}`, type: "application/json" },
    joined: { line: `POST /?${joined}`, body: joined },
    "get-path": { line: `GET /${form}` },
    "get-body": { line: "GET /", body: form },
  };
  return shapes[shape];
}

export function makeRequest(
  { line, body, type = "application/x-www-form-urlencoded" }: PlainRequest,
  host: string,
): string {
  const content = body === undefined ? "" : `Content-Type: ${type}\r\nContent-Length: ${body.length}\r\n`;
  return `${line} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n${content}\r\n${body ?? ""}`;
}
