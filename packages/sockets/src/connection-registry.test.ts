import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { ConnectionRegistry, listen, Site } from "./index.ts";

/** Real loopback connections, which the server is made to see as coming from another address. */
async function guarded(seenAs) {
  const refusals = [];
  const connections = new ConnectionRegistry({
    connectionsAnAddress: 2,
    isLimited: (address) => new Site({ trustedProxies: ["192.0.2.9"] }).isLimited(address),
    onRefusal: (name) => refusals.push(name),
  });
  const admitted = [];
  const server = createServer((socket) => admitted.push(socket.on("error", () => {})) && socket.write("in"));
  connections.guard(server, { protocol: "test", refusal: "out" });
  server.prependListener("connection", (socket) => Object.defineProperty(socket, "remoteAddress", { value: seenAs }));
  const all = [];
  server.on("connection", (socket) => all.push(socket));
  const port = await listen(server, 0, "127.0.0.1", "");
  onTestFinished(() => connections.closeAll());
  const knock = async () =>
    String(
      (
        await once(
          connect(port, "127.0.0.1").on("error", () => {}),
          "data",
        )
      )[0],
    );
  return { knock, admitted, all, refusals, connections, port };
}

test("an address gets its limit and no more, until one of its connections closes", async () => {
  const { knock, admitted, refusals, port } = await guarded("::ffff:192.0.2.1");
  expect([await knock(), await knock()]).toEqual(["in", "in"]);
  expect(await text(connect(port, "127.0.0.1"))).toBe("out");
  await once(admitted[0].destroy(), "close");
  expect(await knock()).toBe("in");
  expect(refusals).toEqual(["test"]);
});

test("refused connections that stay open cannot pile up", async () => {
  const { knock, all, port } = await guarded("192.0.2.1");
  await Promise.all([knock(), knock()]);
  for (let refused = 0; refused < 100; refused++) {
    const client = connect({ port, host: "127.0.0.1", allowHalfOpen: true }).on("error", () => {});
    onTestFinished(() => client.destroy());
    expect(String((await once(client, "data"))[0])).toBe("out");
  }
  expect(all.filter((socket) => !socket.destroyed).length).toBeLessThanOrEqual(2 + 16);
});

test("at the limit, a connection that is only being kept gives way to a new one", async () => {
  const { knock, admitted } = await guarded("192.0.2.1");
  await Promise.all([knock(), knock()]);
  admitted[1].setTimeout(60_000);
  expect([await knock(), await knock()]).toEqual(["in", "out"]);
  expect(admitted.map(({ destroyed }) => destroyed)).toEqual([false, true, false]);
});

test.each(["127.0.0.5", "::1", "192.0.2.9"])("%s has no limit", async (address) => {
  const { knock, connections } = await guarded(address);
  expect([await knock(), await knock(), await knock()]).toEqual(["in", "in", "in"]);
  expect([...connections.protocolsInUse()]).toHaveLength(3);
});
