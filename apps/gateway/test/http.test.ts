import { connect } from "node:net";
import { describe, expect, test } from "vitest";
import { boardOf, FLEET, raw, rig, SHIPS, turn, unusedPort, useClocks, WATER } from "./rig.ts";

const isHolding = (seats) => seats.some((seat) => seat.isHolding);

async function match(options) {
  const gateway = await rig();
  return {
    gateway,
    http: gateway.http,
    ada: await gateway.seat({ name: "ada", ...options }),
    bob: await gateway.seat({ name: "bob" }),
  };
}

describe("taking a seat", () => {
  test("needs no field, and names the match once there is an opponent", async () => {
    const { http, url } = await rig();
    expect((await http.post("/api/seats").expect(201)).body).toEqual({
      url: expect.stringMatching(`^${url}/seats/[\\w-]{22}/$`),
    });
    expect((await http.post("/api/seats").type("form").send("{}").expect(201)).body).toMatchObject({
      player: 2,
      match: expect.any(String),
    });
  });

  test.each([
    ["broken JSON", "{", /not JSON/],
    ["a body in Latin-1", Buffer.from('{"name": "café"}', "latin1"), /not UTF-8/],
    ["the gateway's own name", { name: "Battleship gateway" }, /kept for the gateway/],
    ["an unknown field", { nmae: "a" }, /nmae/],
    ["a wrong type", { port: "yes" }, /^port: /],
    ["a board and a server", { board: "", server: { port: 5000 } }, /not both/],
    ["a wrong board", { board: boardOf(FLEET).replace("DD", "D_") }, /line 5: the Destroyer/],
    ["an unknown bot", { vs: "oracle" }, /random, hunt, density/],
    ["a line break in a wording", { reply: { miss: "a\r\nb", hit: "", sink: "" } }, /reply.miss: must be printable/],
    ["a standard header", { reply: { miss: "", hit: "", sink: "", header: "Set-Cookie" } }, /standard header/],
  ])("refuses %s", async (_, body, cause) => {
    const { http, seats } = await rig();
    expect((await http.post("/api/seats").send(body).expect(400)).body.error.message).toMatch(cause);
    expect(seats()).toEqual([]);
  });
});

describe("a shot", () => {
  test("is answered in the body and the reason phrase, with a length", async () => {
    const { gateway, ada } = await match();
    const reply = await raw(gateway.httpPort, `POST ${ada.path} HTTP/1.0\r\nContent-Length: 7\r\n\r\nx=1&y=4`);
    expect(reply).toMatch(/^HTTP\/1.1 200 hit=1\r\n.*Content-Length: 5\r\n.*\r\n\r\nhit=1$/s);
  });

  test("is taken from a client that offers an upgrade, or closes its sending half", async () => {
    const { gateway, ada } = await match();
    const socket = connect(gateway.httpPort, "127.0.0.1");
    socket.end(`POST ${ada.path} HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 7\r\n\r\nx=9&y=9`);
    expect(String(await socket.toArray())).toMatch(/\r\n\r\nhit=0$/);
  });

  test("that is followed by a body with no length gets its own answer", async () => {
    const { gateway, ada } = await match();
    const reply = await raw(gateway.httpPort, `POST ${ada.path}?x=1&y=4 HTTP/1.1\r\n\r\nx=1&y=4`);
    expect(reply).toMatch(/^HTTP\/1.1 200 .*\r\n\r\nhit=1$/s);
  });

  test("keeps its body when it is pipelined and its client then closes the sending half", async () => {
    const { gateway, ada } = await match();
    const socket = connect(gateway.httpPort, "127.0.0.1");
    socket.end(`GET ${ada.path}state HTTP/1.1\r\n\r\nPOST ${ada.path} HTTP/1.1\r\nContent-Length: 7\r\n\r\nx=1&y=4`);
    expect(String(Buffer.concat(await socket.toArray()))).toMatch(/\r\n\r\nhit=1$/);
  });

  test("that is bad is refused at once, even off turn, and keeps the turn", async () => {
    const { http, ada, bob } = await match();
    await ada.fire(SHIPS[0]);
    await http.post(`${ada.path}?x=1`).expect(400, /y is missing/);
    await http.post(`${ada.path}?x=-1&y=0`).expect(404, /outside/);
    await http
      .post(`${ada.path}?x=0&y=0`)
      .expect(410, /already/)
      .expect("Result", "hit=1");
    await http.post(`${bob.path}?x=10&y=0`).expect(404);
    expect((await bob.state()).turn).toBe(2);
  });

  test("is held until its turn, and a second one gets 409", async () => {
    const { gateway, ada, bob } = await match();
    const held = bob.fire(SHIPS[0]);
    await gateway.until(isHolding);
    expect(await bob.fire(SHIPS[1])).toMatchObject({ status: 409, text: expect.stringMatching(/already waiting/) });
    expect(await bob.state()).toMatchObject({ held: true, shots: { opponent: [] } });
    await ada.fire(WATER[0]);
    expect((await held).text).toBe("hit=1");
  });

  test.each(["URL", "port"])("at the seat's %s is dropped unfired if its client hangs up", async (door) => {
    const gateway = await rig();
    const [ada, bob] = [await gateway.seat(), await gateway.seat({ port: true })];
    const socket = connect(door === "URL" ? gateway.httpPort : bob.port, "127.0.0.1");
    socket.write(`POST ${bob.path}?x=0&y=0 HTTP/1.1\r\n\r\n`);
    await gateway.until(isHolding);
    socket.destroy();
    await gateway.until((seats) => !isHolding(seats));
    await ada.fire(WATER[0]);
    expect(await bob.state()).toMatchObject({ turn: 2, shots: { opponent: [] } });
  });

  test("after the end gets 409 with the result, also once the match has left memory", async () => {
    const advance = useClocks();
    const { gateway, ada, bob } = await match();
    const held = bob.fire(WATER[0]);
    await gateway.until(isHolding);
    await ada.leave();
    const refusal = { status: 409, text: "the match is over. bob wins: ada resigned.\n" };
    expect(await held).toMatchObject(refusal);
    await advance(5000);
    expect([gateway.seats(), gateway.control.census().rooms]).toEqual([[], 0]);
    expect(await bob.fire(WATER[0])).toMatchObject(refusal);
    expect(await ada.state()).toMatchObject({ phase: "ended", fleet: FLEET, result: { winner: 2 } });
    await ada.say("too late").expect(409);
    await ada.leave();
    expect((await ada.fire(WATER[0])).text).toMatch(/no such seat/);
  });

  test("is answered in the seat's own wording", async () => {
    const { ada, bob } = await match({ reply: { miss: "M {x},{y}", hit: "H", sink: "S:{ship}", header: "Outcome" } });
    const replies = [];
    for (const [index, cell] of [{ row: 7, col: 9 }, SHIPS[15], SHIPS[16]].entries()) {
      const { text, headers, res } = await ada.fire(cell);
      replies.push([text, headers.outcome, res.statusMessage]);
      await bob.fire(WATER[index]);
    }
    expect(replies).toEqual(["M 9,7", "H", "S:D"].map((text) => [text, text, text]));
  });
});

test("the pages show the boards, the turn and chat, with users' text as text", async () => {
  const { http, ada, bob } = await match({ name: "<i>ada" });
  await ada.fire(SHIPS[0]);
  await ada.say("<script>alert(1)</script>").expect(204);
  await http.get(`${bob.path}own_board.txt`).expect(200, boardOf(FLEET).replace("C", "X"));
  await http.get(`${ada.path}opponent_board.txt`).expect(200, `X${"_".repeat(9)}\n${`${"_".repeat(10)}\n`.repeat(9)}`);
  const page = await http
    .get(`${bob.path}own_board.html`)
    .expect("Content-Security-Policy", /default-src 'none'/)
    .expect("Cache-Control", "no-store");
  expect(page.text).toContain("Your turn against &lt;i>ada.");
  expect(page.text).toContain("&lt;script>alert(1)");
  expect(page.text).toContain("x 0, y 0: Carrier, hit");
  expect((await http.get(`${bob.path}opponent_board.html`)).text).not.toMatch(/: Carrier/);
  await http.post(`${bob.path}own_board.html`).send("x=1&y=1").expect(405);
});

test("a waiting seat's state can wait for the opponent", async () => {
  const gateway = await rig();
  const seat = await gateway.seat();
  const waiting = gateway.http.get(`${seat.path}state?wait=60`).then(({ body }) => body);
  await seat.state();
  const { match } = await gateway.seat();
  expect(await waiting).toMatchObject({ phase: "playing", match, player: 1 });
});

describe("walk-up", () => {
  test("says how to start again once its match is over", async () => {
    const gateway = await rig();
    const opponent = await gateway.seat();
    await Promise.all([gateway.http.post("/?x=0&y=0"), opponent.fire(WATER[0])]);
    await opponent.leave();
    expect((await gateway.http.post("/?x=1&y=0").expect(409)).text).toContain(`curl -X DELETE ${gateway.url}/`);
  });

  test("a shot at / takes a seat, / then acts as it, and DELETE frees it", async () => {
    const { http, player } = await rig();
    const ada = await player("ada");
    await http.post("/?x=10&y=0").expect(404);
    await http.get("/state").expect(404, /nobody has fired/);
    const shot = http.post("/?x=1&y=0").then(({ text }) => text);
    expect(await ada.next()).toEqual(turn(1));
    ada.move(WATER[0]);
    expect(await shot).toBe("hit=1");
    await http.get("/opponent_board.txt").expect(/^_X_/);
    await http.get("/own_board.html").expect(/x 5, y 0: /);
    ada.socket.destroy();
    await http.post("/?x=2&y=0").expect(409, /ada disconnected/);
    await http.delete("/").expect(204);
    await http.get("/state").expect(404);
  });

  test("is refused while a seat port is in play, naming the port", async () => {
    const { http, seat } = await rig();
    const { port } = await seat({ port: true });
    await http.post("/?x=1&y=1").expect(409, new RegExp(`port ${port}`));
  });

  test.each([
    ["on every interface", { host: "0.0.0.0" }, {}, /battleship join/],
    ["under a public URL", { publicUrl: new URL("https://games.example/") }, {}, /battleship join/],
    ["for a forwarded request", {}, { "X-Forwarded-For": "192.0.2.1" }, /battleship join/],
    ["under a foreign Host", {}, { Host: "rebound.example" }, /Host header/],
  ])("does not exist %s", async (_, settings, headers, cause) => {
    const { http } = await rig(settings);
    await http.post("/?x=1&y=1").set(headers).expect(403, cause);
    await http.get("/own_board.html").set(headers).expect(403);
  });
});

describe("a seat port", () => {
  const SLOPPY = [
    ["another path", "POST /attack HTTP/1.0\r\nContent-Length: 7\r\n\r\nx=1&y=4"],
    ["a GET", "GET /x=1&y=4 HTTP/1.0\r\n\r\n"],
    ["no ampersand", "POST /?x=1y=4 HTTP/1.0\r\n\r\n"],
    ["no slash", "POST x=1&y=4 HTTP/1.0\r\n\r\n"],
    ["no target", "POST \nContent-Length: 7\n\nx=1&y=4"],
    ["no blank line", "POST / HTTP/1.0\r\nContent-Length: 7\r\nx=1&y=4\n"],
    ["no length", "POST / HTTP/1.0\r\n\r\nx=1&y=4"],
  ];

  test.each(SLOPPY)("takes %s, which the main port refuses with a cause", async (_, request) => {
    const { gateway, ada } = await match({ port: true });
    expect(await raw(ada.port, request)).toMatch(/^HTTP\/1.1 200 hit=1\r\n.*\r\n\r\nhit=1$/s);
    await ada.leave();
    expect(await raw(gateway.httpPort, request)).toMatch(/^HTTP\/1.1 400 .*\r\n\r\n.{20}/s);
  });

  test("waits for the whole of a request that comes a byte at a time", async () => {
    const { ada } = await match({ port: true });
    const socket = connect({ port: ada.port, host: "127.0.0.1", noDelay: true });
    for (const byte of "POST / HTTP/1.1\r\nContent-Length: 8\r\nAccept: */*\r\n\r\nx=1&y=10") {
      await new Promise((resolve) => socket.write(byte, () => setImmediate(resolve)));
    }
    expect(String(await socket.toArray())).toMatch(/^HTTP\/1.1 404/);
  });

  test("shows shots and never the fleet", async () => {
    const { ada } = await match({ port: true });
    expect(await raw(ada.port, "GET /own_board.txt HTTP/1.1\r\n\r\n")).toMatch(/\r\n\r\n[_\n]{110}$/);
    expect(await raw(ada.port, "GET /own_board.html HTTP/1.1\r\n\r\n")).not.toMatch(/: Carrier|class="square ship/);
    expect(await raw(ada.port, "POST /opponent_board.html HTTP/1.1\r\nContent-Length: 7\r\n\r\nx=1&y=1")).toMatch(
      /^HTTP\/1.1 405/,
    );
  });

  test("answers HEAD with no body, and names the methods that a page allows", async () => {
    const { ada, http } = await match({ port: true });
    expect(await raw(ada.port, "HEAD /own_board.txt HTTP/1.1\r\n\r\n")).toMatch(
      /^HTTP\/1.1 200 .*Length: 110\r\n.*\r\n\r\n$/s,
    );
    expect(await raw(ada.port, "HEAD / HTTP/1.1\r\n\r\n")).toMatch(/^HTTP\/1.1 400 .*\r\n\r\n$/s);
    expect(await raw(ada.port, "PUT /own_board.txt HTTP/1.1\r\n\r\n")).toMatch(
      /^HTTP\/1.1 405 .*Allow: GET, HEAD\r\n/s,
    );
    await http.put(`${ada.path}own_board.txt`).expect(405).expect("Allow", "GET, HEAD");
  });

  test("takes shots only from the address that joined, where all loopback addresses are one", async () => {
    const gateway = await rig({ trustedProxies: ["loopback"] });
    const { body: far } = await gateway.http
      .post("/api/seats")
      .set("X-Forwarded-For", "192.0.2.1")
      .send({ port: true, vs: "random" });
    expect(await raw(far.port, "POST /?x=1&y=1 HTTP/1.1\r\n\r\n")).toMatch(/^HTTP\/1.1 403/);
    const near = await gateway.seat({ port: true, vs: "random" });
    const from = process.platform === "linux" ? "127.0.0.2" : "127.0.0.1";
    expect(await raw(near.port, "POST /?x=1&y=1 HTTP/1.1\r\n\r\n", { localAddress: from })).toMatch(/^HTTP\/1.1 200/);
  });

  test("comes from --seat-ports, and is refused when they are used up", async () => {
    const port = await unusedPort();
    const { seat, http } = await rig({ seatPorts: { from: port, to: port } });
    const first = await seat({ port: true });
    await http
      .post("/api/seats")
      .send({ port: true })
      .expect(503, /no seat port is free/);
    await first.leave();
    expect([first.port, (await seat({ port: true })).port]).toEqual([port, port]);
  });
});
