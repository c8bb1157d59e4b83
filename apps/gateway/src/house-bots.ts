import { isStrategyName, STRATEGIES } from "@battleship/bots";
import { recordShot, targetOf } from "@battleship/core";
import type { Hub, Seat, ShotAnswer } from "@battleship/hub";
import type { FairQueue } from "@battleship/sockets";

/** Plays the seats that `vs` and tournaments ask for. */
export function playHouseBots(hub: Hub, queue: FairQueue): void {
  hub.unclaimedSeats.subscribe((seat) => {
    if (seat.protocol !== "bot") return;
    play(seat, queue)
      .catch((err) => {
        hub.log.error({ err }, "a bot failed");
        seat.abort(`The ${seat.name} bot failed.`);
      })
      .then(() => seat.leave());
  });
}

/** A bot need not wait for its turn: it fires once it has its last result, and the hub holds the shot. */
async function play(seat: Seat, queue: FairQueue): Promise<void> {
  const { match } = await seat.read();
  // A journal of format 1 did not store a bot's strategy, but the bot was named after it.
  const { strategy: name = seat.name }: { strategy?: string } = seat.notes ?? {};
  if (!isStrategyName(name)) throw new Error(`there is no strategy ${name}`);
  if (!match || match.view.ended) return;
  const target = targetOf(match.view, match.player);
  while (target.hitsLeft > 0) {
    await queue.turn("", "bot");
    const cell = STRATEGIES[name](target, Math.random);
    const answer = await new Promise<ShotAnswer>((resolve) => seat.fire({ cell, ifBad: "refuse", answer: resolve }));
    if (answer.ok) recordShot(target, answer.value);
    else if (answer.code === "ended" || answer.code === "withdrawn") return;
    else if (answer.code !== "stopping") throw new Error(`its shot was refused: ${answer.message}`);
  }
}
