import { makeClientMessage, makeHello, makePlacement, parseWelcome } from "@battleship/tcp/wire";
import { describe, expect, test } from "vitest";
import { FLEET, heard, isAway, KEY, notice, rig, SHIPS, tcpClient, turn, useClocks, WATER } from "./rig.ts";

const BYE = [{ tag: "bye" }, "closed"];
const miss = (player, cell) => ({ tag: "PlayerFires", player, ...cell, hit: false, sunk: false, win: false });

async function match(settings, password) {
  const gateway = await rig(settings);
  const [ada, bob] = [await gateway.player("ada", { password }), await gateway.player("bob", { password })];
  expect([await ada.next(), await bob.next()]).toEqual([turn(1), turn(1)]);
  return { gateway, ada, bob };
}

describe("the handshake", () => {
  test.each([
    ["a wrong password", makeHello({ name: "a", password: "xyzzyx", role: "player" })],
    [
      "an unknown role",
      Buffer.concat([makeHello({ name: "a", password: "xyzzy", role: "player" }).subarray(0, -1), Buffer.of(2)]),
    ],
    ["an unknown option", makeHello({ name: "a", password: "xyzzy?rom=1", role: "player" })],
    ["an unknown strategy", makeHello({ name: "a", password: "xyzzy?vs=nobody", role: "player" })],
    ["a key of 15 characters", makeHello({ name: "a", password: `xyzzy?key=${KEY.slice(1)}`, role: "player" })],
    ["HTTP", Buffer.from("GET / HTTP/1.1\r\n\r\n")],
  ])("%s gets bye in place of the welcome", async (_, bytes) => {
    const client = tcpClient((await rig()).tcpPort);
    client.send(bytes);
    expect(await client.rest()).toEqual(BYE);
  });

  test.each([
    ["overlapping ships", makePlacement(FLEET.with(1, FLEET[0]))],
    ["a ship off the board", makePlacement(FLEET.with(0, { row: 9, col: 6, vertical: false }))],
    ["an orientation of 2", Buffer.of(2)],
  ])("%s get bye, and hold up nobody", async (_, placement) => {
    const gateway = await rig();
    const waiting = await gateway.player("waiting");
    const client = await gateway.hello("bad");
    client.send(placement);
    expect((await client.rest()).slice(1)).toEqual(BYE);
    await gateway.seat();
    expect(await waiting.next()).toEqual(turn(1));
  });

  test("everything may come in one write, with chat between placement and ok", async () => {
    const client = tcpClient((await rig()).tcpPort);
    const hello = makeHello({ name: "ada", password: "xyzzy?vs=random", role: "player" });
    client.send(Buffer.concat([hello, makePlacement(FLEET), makeClientMessage({ tag: "message", text: "" })]));
    expect((await client.read(parseWelcome)).role).toBe(1);
    expect((await client.until(({ tag }) => tag === "broadcast")).slice(1)).toEqual([
      { tag: "ok" },
      turn(1),
      heard("ada", ""),
    ]);
  });

  test("a client that stalls holds up nobody, and clashing numbers are swapped on one connection", async () => {
    const gateway = await rig();
    const ada = await gateway.player("ada");
    await gateway.hello("stalled");
    const bob = await gateway.player("bob");
    expect([ada.welcome.role, bob.welcome.role]).toEqual([1, 1]);
    ada.move(WATER[0]);
    expect([await ada.next(), await ada.next(), await ada.next()]).toEqual([turn(1), miss(1, WATER[0]), turn(2)]);
    expect([await bob.next(), await bob.next(), await bob.next()]).toEqual([turn(2), miss(2, WATER[0]), turn(1)]);
  });

  test("the numbers that were told are honoured, whoever places first", async () => {
    const gateway = await rig();
    await gateway.hello("stalled");
    await gateway.player("told two");
    expect((await gateway.seat()).player).toBe(1);
  });

  test("a room of the rooms file has its own port and rules, and refuses HTTP players", async () => {
    const rules = { rows: 2, cols: 15, ships: [3, 1] };
    const gateway = await rig({ rooms: [{ name: "lab", rules, tcpPort: 0, vs: "hunt" }] });
    const client = await gateway.hello("ada", { port: gateway.roomPorts.get("lab") });
    client.send(makePlacement(FLEET.slice(0, 2)));
    expect(await client.until(({ player }) => player)).toEqual([{ tag: "config", rules }, { tag: "ok" }, turn(1)]);
    expect((await gateway.http.post("/api/seats").send({ room: "lab" }).expect(409)).body.error.code).toBe(
      "not-classic",
    );
  });
});

describe("play", () => {
  test("a repeated or off-board move is a miss as sent, and passes the turn", async () => {
    const { ada, bob } = await match();
    ada.move(SHIPS[0]);
    bob.move({ row: -3, col: 10 });
    await bob.until(({ row }) => row === -3);
    ada.move(SHIPS[0]);
    expect([await bob.next(), await bob.next(), await bob.next()]).toEqual([turn(1), miss(1, SHIPS[0]), turn(2)]);
  });

  test("one early move is held, and the sender of a second is told", async () => {
    const { ada, bob } = await match();
    bob.move(WATER[1]);
    bob.move(WATER[2]);
    expect(await bob.next()).toEqual(notice(/already held/));
    ada.move(WATER[0]);
    expect(await ada.until(({ player, tag }) => tag === "PlayerTurn" && player === 1)).toEqual([
      miss(1, WATER[0]),
      turn(2),
      miss(2, WATER[1]),
      turn(1),
    ]);
  });

  test("after the win there is no turn, chat goes on for 5 s, and then the server closes", async () => {
    const advance = useClocks();
    const { ada, bob } = await match();
    for (const [index, cell] of SHIPS.entries()) {
      ada.move(cell);
      if (index < 16) bob.move(WATER[index]);
      await ada.until((message) => message.win || (message.tag === "PlayerTurn" && message.player === 1));
    }
    await advance(4999);
    bob.say("well played");
    expect(await ada.next()).toEqual(heard("bob", "well played"));
    await advance(1);
    expect(await ada.next()).toBe("closed");
  });

  test("a disconnect forfeits, and the other player is told in a broadcast", async () => {
    const { ada, bob } = await match();
    ada.socket.destroy();
    expect(await bob.rest()).toEqual([notice(/^bob wins: ada disconnected/), "closed"]);
  });

  test("bad bytes end that connection with the cause, and no other match", async () => {
    const { gateway, ada, bob } = await match();
    const other = await gateway.player("other", { password: "xyzzy?vs=random" });
    ada.send(Buffer.from("\0\x04mope"));
    expect(await ada.rest()).toEqual([notice(/expected "move" or "message"/), "closed"]);
    expect(await bob.next()).toEqual(notice(/^bob wins/));
    other.move(WATER[0]);
    expect((await other.until(({ tag }) => tag === "PlayerFires")).at(-1)).toMatchObject(WATER[0]);
  });
});

describe("chat", () => {
  test("reaches everyone at once under the exact name, from any of them", async () => {
    const gateway = await rig();
    const name = " Zoë\0🚢 ";
    const clients = [
      await gateway.hello("eye", { role: "observer" }),
      await gateway.player("ada"),
      await gateway.player(name),
    ];
    clients[2].say("off turn");
    for (const client of clients)
      expect((await client.until(({ text }) => text)).at(-1)).toEqual(heard(name, "off turn"));
    clients[0].move(WATER[0]);
    clients[0].say("from the stands");
    expect(await clients[0].next()).toEqual(notice(/only chat/));
    for (const client of clients) expect(await client.next()).toEqual(heard("eye", "from the stands"));
  });

  test("before a match it reaches an observer at once, and a player only after ok", async () => {
    const gateway = await rig();
    const [observer, slow] = [await gateway.hello("eye", { role: "observer" }), await gateway.hello("slow")];
    const seat = await gateway.seat({ name: "form" });
    await seat.say("anyone?").expect(204);
    expect(await observer.next()).toEqual(heard("form", "anyone?"));
    slow.send(makePlacement(FLEET));
    expect((await slow.until(({ player }) => player)).slice(1)).toEqual([
      { tag: "ok" },
      heard("form", "anyone?"),
      turn(1),
    ]);
    expect((await seat.state()).chat).toEqual([]);
  });
});

describe("a key", () => {
  const password = `xyzzy?key=${KEY}`;

  test("resumes with every result and only the current turn, replacing the open socket", async () => {
    const { gateway, ada, bob } = await match({}, password);
    ada.move(WATER[0]);
    bob.say("not repeated");
    bob.move(WATER[1]);
    await ada.until(({ col }) => col === WATER[1].col);
    const again = await gateway.player("ada", { password });
    expect((await ada.rest()).slice(-2)).toEqual([notice(/taken this seat/), "closed"]);
    again.say("back");
    expect(await again.until(({ text }) => text)).toEqual([
      miss(1, WATER[0]),
      miss(2, WATER[1]),
      turn(1),
      heard("ada", "back"),
    ]);
  });

  test("with another placement is refused, and the seat stays with its socket", async () => {
    const { gateway, ada } = await match({}, password);
    const impostor = await gateway.hello("ada", { password });
    impostor.send(makePlacement(FLEET.with(4, { row: 9, col: 0, vertical: false })));
    expect((await impostor.rest()).slice(1)).toEqual(BYE);
    ada.move(WATER[0]);
    expect(await ada.next()).toEqual(miss(1, WATER[0]));
  });

  test("that waits for an opponent is replaced, and never paired with itself", async () => {
    const gateway = await rig();
    const first = await gateway.player("ada", { password });
    const second = await gateway.player("ada", { password });
    expect((await first.rest()).at(-1)).toBe("closed");
    expect((await gateway.seat()).player).toBe(2);
    expect(await second.next()).toEqual(turn(1));
  });

  test("learns of an end that came while it was away, and then starts afresh", async () => {
    const gateway = await rig();
    const ada = await gateway.player("ada", { password });
    const seat = await gateway.seat({ name: "form" });
    ada.socket.destroy();
    await gateway.until(isAway);
    await seat.leave();
    expect(await (await gateway.player("ada", { password })).rest()).toEqual([
      notice(/^ada wins: form resigned/),
      "closed",
    ]);
    await gateway.player("ada", { password });
    expect((await gateway.seat()).match).not.toBe(seat.match);
  });
});
