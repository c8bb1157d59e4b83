import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import { accept, type Result, refuse } from "@battleship/core";
import { causeOf } from "@battleship/sockets";

/** Tries the hosts in order, and gives the first connection that is accepted. */
export async function reach(port: number, timeoutMs: number, hosts = ownAddresses()): Promise<Result<Socket, "gone">> {
  let cause: string | undefined;
  for (const host of hosts) {
    const socket = connect({ host, port, noDelay: true, allowHalfOpen: true }).on("error", () => {});
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      await once(socket, "connect", { signal });
      return accept(socket);
    } catch (error) {
      socket.destroy();
      cause ??= signal.aborted ? "the connection timed out" : causeOf(error);
    }
  }
  return refuse("gone", `it cannot be reached on port ${port}: ${cause}`);
}

/**
 * Loopback comes first. But some servers listen only on the address of the machine's own name, or of its network
 * card.
 */
function ownAddresses(): string[] {
  const cards = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const others = cards.filter(({ family }) => family === "IPv4").map(({ address }) => address);
  return [...new Set(["127.0.0.1", "::1", ...(process.platform === "linux" ? ["127.0.1.1"] : []), ...others])];
}
