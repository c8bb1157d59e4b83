import { CLASSIC_SHIPS } from "@battleship/core";
import { splitMessage, type Wording } from "@battleship/http/wire";
import type { Replies } from "./replies.ts";
import { X, Y } from "./request-form.ts";

/** These replies as the options of `join`: one wording for each place in which a miss and a hit differ. */
export function wordingsOf({ miss, hit, sinks }: Replies): Wording[] {
  const names = splitMessage(hit).headers.flatMap(([name]) => (name === "content-length" ? [] : [name]));
  const places: { header?: string; read(reply: string): string }[] = [
    { read: (reply) => splitMessage(reply).body.trim().split("\n")[0] ?? "" },
    { read: (reply) => splitMessage(reply).startLine.replace(/^\S+ +\d+ */, "") },
    ...names.map((header) => ({
      header,
      read: (reply: string) => Object.fromEntries(splitMessage(reply).headers)[header] ?? "",
    })),
  ];
  return places.flatMap(({ read, ...header }) => {
    const words = (reply: string): string =>
      read(reply)
        .replaceAll(X, "{x}")
        .replaceAll(Y, "{y}")
        .replaceAll(/\p{Cc}/gu, "");
    const sink = withPlaceForShip(sinks.map((reply) => reply && words(reply))) ?? words(hit);
    return words(miss) === words(hit) ? [] : [{ miss: words(miss), hit: words(hit), sink, ...header }];
  });
}

/** The ship's place is wherever two sinks have their own letters. */
function withPlaceForShip(sinks: readonly (string | undefined)[]): string | undefined {
  const [a, b] = CLASSIC_SHIPS.flatMap(({ letter }, ship) => (sinks[ship] ? [{ letter, text: sinks[ship] }] : []));
  return a?.text.replaceAll(a.letter, (own, at) => (!b || b.text[at] === b.letter ? "{ship}" : own));
}
