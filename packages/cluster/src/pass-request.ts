import { Agent, type IncomingMessage, request as makeRequest, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { authorityOf, whenHungUp } from "@battleship/sockets";

/** Headers that are about one connection, and not about the message. */
const OF_CONNECTION = /^(connection|keep-alive|transfer-encoding|upgrade|http2-settings|te|trailer|expect)$/i;

/** A request whose body, if it has one, has been read. */
export type ReadRequest = IncomingMessage & { readonly body?: Buffer | undefined };

/** The other gateway's answer, or why there is none. An `unsent` request never reached it; a `broken` one may have. */
export type Forwarded = IncomingMessage | "unsent" | "broken";

function withoutHeaders(raw: readonly string[], unwanted: (name: string) => boolean): string[] {
  return raw.filter((_, index) => !unwanted(raw[index - (index % 2)] ?? ""));
}

/**
 * Sends requests on to other gateways. Each client's connection gets its own connection to the other gateway, so that
 * gateway knows the client's address and sees when the client hangs up.
 */
export class RequestPasser {
  readonly #agents = new WeakMap<Socket, Map<number, Agent>>();

  forward(request: ReadRequest, to: number, dial: () => Socket): Promise<Forwarded> {
    const { socket: client, method, url: path, body } = request;
    if (client.destroyed) return Promise.resolve("broken");
    const headers = withoutHeaders(
      request.rawHeaders,
      (name) => OF_CONNECTION.test(name) || /^content-length$/i.test(name),
    );
    headers.push("Content-Length", `${body?.length ?? 0}`);
    if (!request.headers.host)
      headers.push("Host", authorityOf({ host: client.localAddress ?? "", port: client.localPort ?? 0 }));
    return new Promise((resolve) => {
      const sent = makeRequest({ agent: this.#agentFor(client, to, dial), method, path, headers }, resolve);
      let hasLeft = false;
      sent.on("error", () => resolve(hasLeft ? "broken" : "unsent"));
      sent.on("socket", (inner) => {
        hasLeft = !inner.connecting;
        if (inner.connecting) inner.once("connect", () => (hasLeft = true));
      });
      sent.end(body, () => {
        const passHangUp = (): void => void sent.socket?.end();
        if (client.readable) sent.once("close", whenHungUp(client, passHangUp));
        else passHangUp();
      });
    });
  }

  #agentFor(client: Socket, to: number, dial: () => Socket): Agent {
    const agents = this.#agents.get(client) ?? new Map<number, Agent>();
    if (!this.#agents.has(client)) {
      this.#agents.set(client, agents);
      client.once("close", () => {
        for (const agent of agents.values()) agent.destroy();
      });
    }
    // With half-open sockets, the agent would reuse a kept connection that the other end has closed.
    const createConnection = (): Socket => Object.assign(dial(), { allowHalfOpen: false });
    const agent = agents.get(to) ?? Object.assign(new Agent({ keepAlive: true }), { createConnection });
    agents.set(to, agent);
    return agent;
  }
}

/** Gives the client another gateway's answer as it is. */
export function relayAnswer(answer: IncomingMessage, response: ServerResponse): void {
  response.writeHead(
    answer.statusCode ?? 502,
    answer.statusMessage,
    withoutHeaders(answer.rawHeaders, (name) => OF_CONNECTION.test(name)),
  );
  // Nearly every answer has come whole with its head, and then leaves in one write.
  if (answer.complete) response.end(answer.read() ?? "", () => answer.resume());
  else pipeline(answer, response, () => {});
}

/** The head of a request, as it came. */
export function headOf({ method, url, rawHeaders }: IncomingMessage): Buffer {
  const headers = rawHeaders.map((part, index) => (index % 2 === 0 ? `${part}: ` : `${part}\r\n`));
  return Buffer.from(`${method} ${url} HTTP/1.1\r\n${headers.join("")}\r\n`, "latin1");
}
