import { reasonPhraseOf, splitMessage, type Wording } from "@battleship/http/wire";
import type { Replies } from "./replies.ts";
import { X, Y } from "./request-form.ts";
import { spellSink } from "./sink-spelling.ts";

/**
 * Turns these replies into the `--reply-*` options of `join`. There is one wording for each part in which a miss and
 * a hit differ: the body, the reason phrase, or a header.
 */
export function wordingsOf({ miss, hit, sinks }: Replies): Wording[] {
  const names = splitMessage(hit).headers.flatMap(([name]) => (name === "content-length" ? [] : [name]));
  const places: { header?: string; read(reply: string): string }[] = [
    { read: (reply) => splitMessage(reply).body.trim().split("\n")[0] ?? "" },
    { read: (reply) => reasonPhraseOf(splitMessage(reply)) },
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
    const sink =
      spellSink(
        sinks.map((reply) => reply && words(reply)),
        "{ship}",
      ) ?? words(hit);
    return words(miss) === words(hit) ? [] : [{ miss: words(miss), hit: words(hit), sink, ...header }];
  });
}
