import { drawGrid } from "@battleship/boards";
import type { Board, ChatLine, Fleet } from "@battleship/core";
import { ChatLog, FleetTally, Grid } from "@battleship/ui";
import THEME from "@battleship/ui/theme.css?raw";
import { type ComponentChild, h, type VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Answer } from "../wire/answer.ts";
import { PAGE_SCRIPT } from "./page-script.ts";
import type { BoardPage } from "./route.ts";

/** All that a player's two pages show. */
export interface Position {
  readonly own: Board;
  readonly opponent: Board;
  /** Null where the fleet is not known, or not for this visitor to see. */
  readonly fleet: Fleet | null;
  readonly status: string;
  readonly trouble?: string | null;
  readonly chat?: readonly ChatLine[] | undefined;
  /** The label of a button that gives the seat up. */
  readonly leave?: string | undefined;
}

export function boardAnswer({ side, format }: BoardPage, position: Position): Answer {
  const isOwn = side === "own";
  const [board, fleet] = isOwn ? [position.own, position.fleet] : [position.opponent, null];
  if (format === "txt") return { status: 200, body: drawGrid(board, fleet) };
  const page = <Page {...position} isOwn={isOwn} board={board} fleet={fleet} />;
  return { status: 200, type: "text/html; charset=utf-8", body: `<!doctype html>${renderToString(page)}` };
}

/** Our own constant text, which the content policy names by its hash. */
function inline(tag: "style" | "script", __html: string): ComponentChild {
  return h(tag, { dangerouslySetInnerHTML: { __html } });
}

function Page(props: Position & { readonly isOwn: boolean; readonly board: Board }): VNode {
  const { isOwn, board, fleet, status, trouble, chat, leave } = props;
  const title = isOwn ? "Your board" : "Opponent's board";
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title} · Battleship</title>
        <link rel="icon" href="data:," />
        {inline("style", THEME)}
      </head>
      <body class="narrow stack">
        <h1>{title}</h1>
        <p id="offline" class="alert" role="status" />
        <main id="live" class="stack">
          <p role="status">{status}</p>
          {trouble && <p class="alert">{trouble}</p>}
          <section class="card stack">
            <Grid label={title} board={board} fleet={fleet} last={board.shots.at(-1)} />
            <FleetTally board={board} />
          </section>
          <form class="row" action="./">
            <a href={isOwn ? "opponent_board.html" : "own_board.html"}>{isOwn ? "Opponent's board" : "Your board"}</a>
            {leave && <button type="submit">{leave}</button>}
          </form>
          {chat && <ChatLog lines={chat} />}
        </main>
        {chat && (
          <form class="row" action="chat">
            <input name="text" aria-label="Chat" placeholder="Say something" autocomplete="off" required />
            <button type="submit">Send</button>
          </form>
        )}
        <p id="trouble" class="alert" role="alert" />
        {inline("script", PAGE_SCRIPT)}
      </body>
    </html>
  );
}
