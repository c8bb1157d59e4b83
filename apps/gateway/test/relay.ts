// A network between a client and a gateway, which can drop everything without telling either side.
import { EventEmitter, once } from "node:events";
import { connect, createServer } from "node:net";
import { listen } from "@battleship/sockets";
import { onTestFinished } from "vitest";

/** `edit` may change what clients send. */
export async function relayTo(port, edit = (text) => text) {
  const links = [];
  const news = new EventEmitter();
  let isDown = false;

  const server = createServer((client) => {
    const gateway = connect({ port, host: "127.0.0.1", noDelay: true });
    const link = { client: client.setNoDelay(), gateway, isSilent: isDown, sent: "", received: "" };
    links.push(link);
    const pass = (from, to, record, change) =>
      from
        .on("error", () => {})
        .on("close", () => link.isSilent || to.end())
        .on("data", (chunk) => {
          link[record] += chunk.toString("latin1");
          if (!link.isSilent) to.write(change(chunk.toString("latin1")), "latin1");
          news.emit("bytes");
        });
    pass(client, gateway, "sent", edit);
    pass(gateway, client, "received", (text) => text);
  });
  onTestFinished(() => {
    server.close();
    for (const { client, gateway } of links) for (const socket of [client, gateway]) socket.destroy();
  });

  function forget() {
    for (const link of links) link.isSilent = true;
  }

  return {
    url: `http://127.0.0.1:${await listen(server, 0, "127.0.0.1", "")}`,
    links,
    /** The open connections go silent for good, as when a router forgets them. New ones work. */
    forget,
    /** The same, and new connections are silent too until `mend`. */
    cut() {
      isDown = true;
      forget();
    },
    mend() {
      isDown = false;
    },
    /** Gives the first connection that meets a condition, once one does. */
    async until(condition) {
      while (!links.some(condition)) await once(news, "bytes");
      return links.find(condition);
    },
  };
}
