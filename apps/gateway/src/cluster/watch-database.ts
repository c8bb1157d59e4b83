import { causeOf } from "@battleship/sockets";
import type { SiteMember } from "./site-member.ts";

const LOOK_MS = 250;

/** Looks after a gateway while it is cut off from the database. Gives a function that stops it. */
export function watchDatabase({ membership, keeper, peers, control }: SiteMember): () => void {
  const { session } = membership;
  const { log } = control.hub;
  let wasAway = false;

  /** If only this gateway is cut off, the others take its rooms, and its players must be sent to them. */
  async function leaveIfReplaced(): Promise<void> {
    const others = [...keeper.overview.members.values()].filter(({ id }) => id !== session.id);
    const other = others[Math.floor(Math.random() * others.length)];
    const epochs = other && (await peers.ask(other));
    if ([...session.held].some(([shard, epoch]) => (epochs?.[shard] ?? 0) > epoch)) session.close();
  }

  const timer = setInterval(() => {
    const isAway = !session.isCurrent;
    if (isAway && !wasAway) {
      const cause = session.trouble ? causeOf(session.trouble) : "it does not answer";
      log.warn(`the database is away (${cause}), so nothing is answered and no clock runs out`);
      void control.confirm();
    }
    if (wasAway && !isAway) log.info("the database is back");
    if (isAway) void leaveIfReplaced();
    wasAway = isAway;
  }, LOOK_MS).unref();
  return () => clearInterval(timer);
}
