import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { ConnectionRegistry, listen } from "./index.ts";

/** Real loopback connections, which the server is made to see as coming from another address. */
async function door(seenAs) {
  const refusals = [];
  const connections = new ConnectionRegistry({
    connectionsAnAddress: 2,
    isProxy: (address) => address === "192.0.2.9",
    onRefusal: (name) => refusals.push(name),
  });
  const admitted = [];
  const server = createServer((socket) => admitted.push(socket.on("error", () => {})) && socket.write("in"));
  connections.guard(server, { name: "test", refusal: "out" });
  server.prependListener("connection", (socket) => Object.defineProperty(socket, "remoteAddress", { value: seenAs }));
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
  return { knock, admitted, refusals, connections, port };
}

test("an address gets its limit and no more, until one of its connections closes", async () => {
  const { knock, admitted, refusals, port } = await door("::ffff:192.0.2.1");
  expect([await knock(), await knock()]).toEqual(["in", "in"]);
  expect(await text(connect(port, "127.0.0.1"))).toBe("out");
  await once(admitted[0].destroy(), "close");
  expect(await knock()).toBe("in");
  expect(refusals).toEqual(["test"]);
});

test.each(["127.0.0.5", "::1", "192.0.2.9"])("%s has no limit", async (address) => {
  const { knock, connections } = await door(address);
  expect([await knock(), await knock(), await knock()]).toEqual(["in", "in", "in"]);
  expect([...connections.doorsInUse()]).toHaveLength(3);
});
