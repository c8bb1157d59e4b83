import type { Reply } from "../wire/reply.ts";
import type { ShapeName } from "../wire/shapes.ts";

/** A shot that a player's server did not answer with a result. */
export interface Failure {
  /** The player whose server it is. */
  readonly owner: string;
  readonly reply: Exclude<Reply, { kind: "result" }>;
  readonly shape: ShapeName;
  readonly isFirstShot: boolean;
  /** Whether the shapes were being tried in turn. */
  readonly wasSearching: boolean;
}

const NAME_A_SHAPE = "name the request shape that it wants with battleship join --fire";

/** Says whose server failed, how, and what would mend it. It is public, so it holds nothing of the reply but its status. */
export function explainFailure(failure: Failure): string {
  return `${failure.owner}'s server ${whatHappened(failure)}.`;
}

function whatHappened({ reply, shape, isFirstShot, wasSearching }: Failure): string {
  if (reply.kind === "unreadable") {
    const cause = `gave no reply that could be read: ${reply.cause}`;
    if (!reply.isLate)
      return `${cause}. It should answer hit=0, hit=1 or hit=1&sink=D; battleship check http-server shows what it sends`;
    return isFirstShot
      ? `${cause}. It may be waiting for more of the request, so ${NAME_A_SHAPE}`
      : `${cause}. It may be stuck, or busy with another connection`;
  }
  if (reply.kind === "refusal" && reply.status === 410) {
    const cause = "answered 410 to a new cell";
    return isFirstShot && shape === "both"
      ? `${cause}. Its board may have been played on, or it fired twice, once for the URL and once for the body. Start it with a fresh board, and join with --fire body`
      : `${cause}, so its board has been played on. Start it with a fresh board and join again`;
  }
  if (wasSearching) return "took none of the request shapes. Check that the port is that of a 10×10 server";
  const did = reply.kind === "refusal" ? `answered ${reply.status} to a legal shot` : "closed with no reply";
  return isFirstShot
    ? `${did} in the shape ${shape}. Try another --fire, or none`
    : `${did}. Its own output may say why`;
}

/** For the owner alone, while the server takes no connection. */
export function explainUnreachable(port: number, cause: string, hasAnsweredBefore: boolean): string {
  const mend = hasAnsweredBefore
    ? "It stopped at a request that it could not read: start it again, or join again with --fire. `battleship check http-server --run` finds the shape."
    : "Start it, on an address that the gateway can reach.";
  return `Cannot reach your server on port ${port}: ${cause}. ${mend}`;
}
