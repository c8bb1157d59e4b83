import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { type FairQueue, peerAddress } from "@battleship/sockets";

const MOST_A_CONNECTION = 1000;
const MOST_AN_ADDRESS = 10_000;

/**
 * Serves pipelined requests one at a time, each in its sender's turn. So a client that never reads costs one answer
 * and not all of them, and a client that sends a thousand at once holds up nobody.
 */
export function oneAtATime(serve: RequestListener, queue: FairQueue): RequestListener {
  const byConnection = new WeakMap<Socket, { waiting: number }>();
  const byAddress = new Map<string, number>();

  function count(connection: { waiting: number }, address: string, change: number): boolean {
    const ofAddress = (byAddress.get(address) ?? 0) + change;
    if (ofAddress > 0) byAddress.set(address, ofAddress);
    else byAddress.delete(address);
    connection.waiting += change;
    return connection.waiting <= MOST_A_CONNECTION && ofAddress <= MOST_AN_ADDRESS;
  }

  function postpone(
    request: IncomingMessage,
    response: ServerResponse<IncomingMessage> & { req: IncomingMessage },
  ): void {
    const { socket } = request;
    const address = peerAddress(socket);
    const connection = byConnection.get(socket) ?? { waiting: 0 };
    if (!byConnection.has(socket)) socket.once("close", () => count(connection, address, -connection.waiting));
    byConnection.set(socket, connection);
    if (!count(connection, address, 1)) return void socket.destroy();
    response.once("socket", async () => {
      await queue.turn(address, "flood");
      if (socket.destroyed) return;
      count(connection, address, -1);
      serve(request, response);
    });
  }

  // Node gives a response its socket only when the responses before it are done.
  return (request, response) => (response.socket ? serve(request, response) : postpone(request, response));
}
