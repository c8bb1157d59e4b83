import { type Board, CLASSIC, makeBoard, ofPlayer, randomFleet } from "@battleship/core";
import { learnPair, Pair, type PairGame, type Project, plainLines } from "@battleship/programs";
import { type News, requireClassic, type Session, shotAtMe } from "@battleship/sessions";
import { type Attempt, playOrResign } from "../strategy.ts";
import { say, sayLines } from "../terminal/text.ts";
import type { Aiming, Picker } from "./aiming.ts";
import type { FolderPlayer, MatchSetup } from "./folder-player.ts";

const SHOWN_LINES = 30;

/**
 * Plays with a folder's 10×10 programs. Without a client we fire the shots ourselves, and without a server none is
 * copied.
 */
export async function pairPlayer(project: Project, aiming: Aiming): Promise<FolderPlayer> {
  const dialect = project.server || project.client ? await learnPair(project, sayLines) : undefined;
  const pair = dialect && new Pair(project, dialect, sayLines);
  let hasQuit = false;

  async function playWith(
    session: Session,
    game: PairGame | undefined,
    pick: Picker,
    setup: MatchSetup,
  ): Promise<Attempt> {
    if (game) requireClassic(session);
    const fleet = session.heldFleet ?? game?.fleet ?? randomFleet(session.rules, Math.random);
    let own = makeBoard(CLASSIC);
    let isOver = false;

    function onNews(news: News): void {
      setup.onNews(news);
      if (news.type !== "lobby" && news.me) own = ofPlayer(news.view.boards, news.me);
      const shot = shotAtMe(news);
      // A resumed match has its earlier fleet, while the server has a new one, so copies would only confuse it.
      if (shot && !session.heldFleet) game?.copy(shot);
    }

    async function takeTurn(target: Board): Promise<void> {
      const cell = await pick({ session, fleet, own, target });
      if (isOver) return;
      hasQuit = !cell;
      if (!cell) return session.close();
      if (!game) return void (await session.fire(cell));
      const output = await game.fire(cell, target, () => session.fire(cell));
      if (aiming.isByHand) for (const line of plainLines(output).slice(-SHOWN_LINES)) say(`  ${line}`);
    }

    return playOrResign(session, { fleet, takeTurn, onNews }).finally(() => {
      isOver = true;
    });
  }

  return {
    async play(setup) {
      if (project.client && !dialect?.client) return undefined;
      // The strategy and the server start before the seat is taken, so that no clock runs meanwhile.
      const pick = await aiming.newGame();
      const game = await pair?.deal();
      try {
        if (aiming.isByHand && game?.serverPort)
          say(`Your server's pages: http://localhost:${game.serverPort}/own_board.html`);
        return await playWith(await setup.open(setup.venue), game, pick, setup);
      } finally {
        if (!setup.stopped.aborted) await game?.finish();
      }
    },
    verdicts: () => pair?.verdicts ?? { server: null, client: null },
    hasQuit: () => hasQuit,
  };
}
