import { causeOf } from "@battleship/sockets";
import type { SiteMember } from "./site-member.ts";

const CHECK_MS = 250;

/** Logs when the database goes away and comes back, and acts on it meanwhile. Gives a function that stops it. */
export function watchDatabase({ membership, keeper, peers, control }: SiteMember): () => void {
  const { session } = membership;
  const { log } = control.hub;
  let wasAway = false;

  /**
   * If only this gateway is cut off, the others take its shards, which raises those shards' epochs. It can learn that
   * only by asking one of them. It then ends its session, so that its players connect again and reach the new owners.
   */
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
  }, CHECK_MS).unref();
  return () => clearInterval(timer);
}
