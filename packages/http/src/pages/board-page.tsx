import { drawGrid } from "@battleship/boards";
import type { Board, ChatLine, Fleet } from "@battleship/core";
import { ChatLog, clockFace, FleetTally, Grid } from "@battleship/ui";
import THEME from "@battleship/ui/theme.css?raw";
import { type ComponentChild, h, type VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import { type Answer, type HttpRefusal, refusalAnswer } from "../wire/answer.ts";
import { PAGE_SCRIPT } from "./page-script.ts";
import type { BoardPage } from "./route.ts";

/** All that a player's two pages show. */
export interface Position {
  readonly own: Board;
  readonly opponent: Board;
  /** Null where the fleet is not known, or not for this visitor to see. */
  readonly fleet: Fleet | null;
  readonly status: string;
  /** The time left of the running turn, and whether that is this player's. */
  readonly clock?: { readonly leftMs: number; readonly isOwn: boolean } | undefined;
  readonly trouble?: string | null;
  readonly chat?: readonly ChatLine[] | undefined;
  readonly isChatOpen?: boolean;
  /** The label of a button that gives the seat up. */
  readonly leave?: string | undefined;
}

export function boardAnswer({ side, format }: BoardPage, position: Position): Answer {
  const isOwn = side === "own";
  const [board, fleet] = isOwn ? [position.own, position.fleet] : [position.opponent, null];
  if (format === "txt") return { status: 200, body: drawGrid(board, fleet) };
  return { status: 200, ...render({ ...position, isOwn, board, fleet }) };
}

/**
 * A page with no seat to show says why and keeps polling, since the player's first shot may be about to take a seat.
 */
export function noBoardAnswer({ side, format }: BoardPage, refusal: HttpRefusal): Answer {
  const answer = refusalAnswer(refusal);
  const status = `No board to show: ${refusal.message}.`;
  return format === "txt" ? answer : { ...answer, ...render({ isOwn: side === "own", status }) };
}

interface PageProps extends Partial<Position> {
  readonly isOwn: boolean;
  readonly board?: Board;
}

function render(props: PageProps): Pick<Answer, "type" | "body"> {
  return { type: "text/html; charset=utf-8", body: `<!doctype html>${renderToString(<Page {...props} />)}` };
}

/** Only for our own constant text, which the Content-Security-Policy allows by its hash. */
function inline(tag: "style" | "script", __html: string): ComponentChild {
  return h(tag, { dangerouslySetInnerHTML: { __html } });
}

/** Every page has the same parts, empty or not, so that the script can turn any page into any other. */
function Page({ isOwn, board, fleet, status, clock, trouble, chat, isChatOpen, leave }: PageProps): VNode {
  const title = isOwn ? "Your board" : "Opponent's board";
  const warning = clock?.isOwn ? `${clockFace(clock.leftMs)} Your turn · ` : "";
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${warning}${title} · Battleship`}</title>
        <link rel="icon" href="data:," />
        {inline("style", THEME)}
      </head>
      <body class="narrow stack">
        <header class="row">
          <h1>{title}</h1>
          <span id="clock" class="push perishable" data-live>
            {clock && <span class="clock">{clockFace(clock.leftMs)}</span>}
          </span>
        </header>
        <p id="offline" class="alert offline" role="status" />
        <main class="stack perishable">
          <p id="status" role="status" data-live>
            {status}
          </p>
          <p id="server" class="alert" data-live>
            {trouble}
          </p>
          <section id="board" class="card stack" data-live>
            {board && <Grid label={title} board={board} fleet={fleet} last={board.shots.at(-1)} />}
            {board && <FleetTally board={board} />}
          </section>
          <div class="row">
            <a href={isOwn ? "opponent_board.html" : "own_board.html"}>{isOwn ? "Opponent's board" : "Your board"}</a>
            <form id="leave" action="./" data-live>
              {leave && <button type="submit">{leave}</button>}
            </form>
          </div>
          <div id="chat" data-live>
            {chat && <ChatLog lines={chat} />}
          </div>
        </main>
        <form id="say" class="row" action="chat" hidden={!(chat && isChatOpen)}>
          <input name="text" aria-label="Chat" placeholder="Say something" autocomplete="off" required />
          <button id="send" type="submit">
            Send
          </button>
        </form>
        <p id="trouble" class="alert" role="alert" />
        {inline("script", PAGE_SCRIPT)}
      </body>
    </html>
  );
}
