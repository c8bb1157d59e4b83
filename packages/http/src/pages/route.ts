import { accept, type Result, refuse } from "@battleship/core";

export interface BoardPage {
  readonly side: "own" | "opponent";
  readonly format: "html" | "txt";
}

const PAGES: ReadonlyMap<string, BoardPage> = new Map(
  (["own", "opponent"] as const).flatMap((side) =>
    (["html", "txt"] as const).map((format) => [`${side}_board.${format}`, { side, format }] as const),
  ),
);

const READ_ONLY = refuse("wrong-method", "a board page can only be read; send a shot to /");

/** Routes the four board pages, on every kind of port. Gives nothing if `name` is not one of them. */
export function routeBoardPage(method: string, name: string): Result<BoardPage, "wrong-method"> | undefined {
  const page = PAGES.get(name);
  return page && (method === "GET" || method === "HEAD" ? accept(page) : READ_ONLY);
}
