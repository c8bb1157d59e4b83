import { type ChatLine, shownName } from "@battleship/core";
import type { VNode } from "preact";

const LINES_SHOWN = 200;

export function ChatLog({ lines }: { readonly lines: readonly ChatLine[] }): VNode {
  if (lines.length === 0) return <p class="quiet chat-log">Nobody has said anything yet.</p>;
  return (
    <div class="chat-log" role="log">
      <ol>
        {lines.slice(-LINES_SHOWN).map(({ from, text }, index) => (
          <li key={index}>
            <bdi class="from">{shownName(from)}</bdi> <bdi>{text}</bdi>
          </li>
        ))}
      </ol>
    </div>
  );
}
