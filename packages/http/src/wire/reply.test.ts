import fc from "fast-check";
import { expect, test } from "vitest";
import { readReply } from "./index.ts";

const ok = (body, headers = "") => `HTTP/1.1 200 OK\r\n${headers}\r\n${body}`;

function read(text, hitsLeft = 17, cell = { row: 7, col: 5 }) {
  const reply = readReply(text, { cell, hitsLeft });
  if (reply.kind === "result") return [reply.outcome.result, reply.outcome.ship].join("");
  return reply.kind === "refusal" ? reply.status : reply.kind;
}

test.each([
  [ok("hit=0"), "miss"],
  [ok("hit=1\r\n"), "hit"],
  [ok("hit=1&sink=B"), "sunk1"],
  [ok("HIT=1\\&SUNK=r"), "sunk2"],
  [ok("hit=1sink=S"), "sunk3"],
  [ok("hit%3D1%26sink%3DD"), "sunk4"],
  [ok("b'hit=1&amp;sink=Carrier'"), "sunk0"],
  [ok("sink=D"), "sunk4"],
  [ok("hit=1&sink=0"), "hit"],
  [ok("hit=1&sink="), "hit"],
  [ok("hit=1&sink=None"), "hit"],
  [ok("hit=1&sink=1"), "sunk"],
  [ok("hit=0&sink=D"), "miss"],
  [ok("miss=1"), "miss"],
  [ok("x=1&y=0&hit=0"), "miss"],
  [ok('{"hit": true, "sunk": "D"}'), "sunk4"],
  [ok('{"hit": 0, "sink": null}'), "miss"],
  [ok("{'hit': ['1'], 'sink': ['C']}"), "sunk0"],
  [ok('{"result": "hit", "sunk": false}'), "hit"],
  [ok('{"result": "sunk", "ship": "Destroyer"}'), "sunk4"],
  [ok("<r><hit>0</hit></r>"), "miss"],
  [ok("<html><body><p>hit=1</p></body></html>"), "hit"],
  [ok('{"result": "hit", "already_hit": false, "game_over": false}'), "hit"],
  [ok('{"result": "miss", "ships_hit": 1, "error": null}'), "miss"],
  [ok('{"isHit": true, "shipsSunk": 1}'), "hit"],
  [ok("hit=1, 4 ships left"), "hit"],
  [ok("", "Outcome: hit=0\r\n"), "miss"],
  [ok("", "Result: hit: 0\r\n"), "miss"],
  [ok('{"response": "hit=1&sink=S"}'), "sunk3"],
  [ok('{"result": {"hit": 0}}'), "miss"],
  [ok("", "Message: hit nothing\r\n"), "unreadable"],
  [ok("Miss! Try again"), "miss"],
  [ok("Hit! Ship not sunk"), "hit"],
  [ok("Hit: 7 5"), "hit"],
  [ok("Hit: (5,7)"), "hit"],
  ["HTTP/1.1 200 OKhit=1", "hit"],
  [ok("Hit at x=5, y=7"), "hit"],
  [ok("Hit at 0,1"), "unreadable"],
  [ok("hit=0M"), "miss"],
  [ok("hit=1C"), "hit"],
  [ok("hit=1M"), "unreadable"],
  [ok("hit=1&sunkC"), "sunk0"],
  [ok("hit=1 was_hit=0"), "hit"],
  [ok("hit=0 was_hit=1"), "miss"],
  [ok("hit=1&sink=0&was_sunk=1"), "hit"],
  [ok("Ship hit: false"), "miss"],
  [ok("hit=1", "X-Cache-Status: MISS\r\n"), "hit"],
  [ok("Water. Ships hit: 1"), "unreadable"],
  [ok("{'hit=': 5, 'sink=': 7}"), "unreadable"],
  [ok("hit 0 sink=D"), "unreadable"],
  [ok("{'hit=': 0, 'sink': 'D'}"), "unreadable"],
  [ok("No hit. Sunk: D"), "unreadable"],
  [ok("You missed. Sunk: Destroyer"), "miss"],
  [ok("You missed! Hit: 1"), "unreadable"],
  [ok("Hit! Sunk: D"), "sunk4"],
  [ok('{"result": "water", "sunk": 1}'), "miss"],
  [ok('{"no hit": true}'), "unreadable"],
  [ok("<td>hit</td><td></td><td>sink</td><td></td>"), "unreadable"],
  [ok("hit=&sink="), "unreadable"],
  [ok('{"hit": ""}'), "unreadable"],
  [ok("You sank my Submarine"), "sunk3"],
  [ok("", "Hit: 1\r\nSink: B\r\n"), "sunk1"],
  [ok("", "X-Answer: hit=0\r\n"), "miss"],
  [ok("", "Result: miss\r\n"), "miss"],
  [ok("hit=1&sink=D", "Date: now\r\nContent-Length: 12\r\n"), "sunk4"],
  [ok("hit=1", "Hit: 0\r\n"), "unreadable"],
  [ok("hit=0", "X-Cache: HIT\r\n"), "miss"],
  [ok("3\r\nhit\r\n2\r\n=1\r\n0\r\n\r\n", "Transfer-Encoding: chunked\r\n"), "hit"],
  [ok("hit=1&sink=D", "Content-Length: 5\r\n"), "sunk4"],
  ["HTTP/1.1 200 hit=1&sink=C\r\n\r\n", "sunk0"],
  ["HTTP/1.1 200 OK\n\n\t hit=0", "miss"],
  ["HTTP/1.1 200 OK\r\nServer: mine\r\nhit=1", "hit"],
  ["HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\nhit=0", "miss"],
  ["HTTP/1.0 499 hit=1&sink=D, farewell\r\nHTTP/1.0 200 hit=1&sink=D\r\n\r\n", "sunk4"],
  ["hit=1", "hit"],
  ["", "silence"],
  ["HTTP/1.0 410 Gone\r\n\r\nhit=0", 410],
  ["HTTP/1.0 404 hit=0\r\n\r\n", 404],
  ["HTTP/1.0 200 OK\r\nHTTP/1.0 410 Gone\r\n\r\n", 410],
  ["HTTP/1.0 500 Oops\r\n\r\nFile server.py: hit=1", 500],
  [ok(""), "unreadable"],
  [ok("1"), "unreadable"],
  [ok("hit=2"), "unreadable"],
  [ok("hit=10"), "unreadable"],
  [ok("hit 0"), "unreadable"],
  [ok("hit=1&miss=1"), "unreadable"],
  ["HTTP/1.0 200 hit=0\r\n\r\nhit=1", "unreadable"],
  [ok("You did not hit anything"), "unreadable"],
  [ok("You hit nothing"), "unreadable"],
  [ok("Failed to hit"), "unreadable"],
  [ok("Water. 0 ships sunk"), "unreadable"],
  [ok("Miss. Ships hit: 1"), "unreadable"],
  [ok("Already hit"), "unreadable"],
  [ok("hit or miss"), "unreadable"],
  [ok("You win"), "unreadable"],
])("%j is %s", (text, outcome) => {
  expect(read(text)).toBe(outcome);
});

test.each([
  [ok("Congratulations, you won!"), "hit"],
  ["HTTP/1.0 418 Game over\r\n\r\n", "hit"],
  [ok("hit=0, you have not won"), "miss"],
  [ok("You sunk all my ships, game over"), "hit"],
  ["HTTP/1.0 410 Gone\r\n\r\nGame over", 410],
  [ok("You have not won"), "unreadable"],
  [ok("hit 0 win 0"), "unreadable"],
  [ok("winner: none"), "unreadable"],
  ["HTTP/1.1 409 Conflict\r\n\r\nthe match is over. ada wins", 409],
])("with one hit to go, %j is %s", (text, outcome) => {
  expect(read(text, 1)).toBe(outcome);
});

test("the protocol's own words give their result under any name, in any place", () => {
  const names = fc.constantFrom("Result", "Outcome", "Message", "Status", "Response", "X-Answer", "Hit", "Data");
  const results = fc.constantFrom(["hit=0", "miss"], ["hit=1", "hit"], ["hit=1&sink=R", "sunk2"]);
  fc.assert(
    fc.property(names, results, (name, [words, outcome]) => {
      const places = [
        ok("", `${name}: ${words}\r\n`),
        ok(`${name}: ${words}`),
        ok(`{"${name}": "${words}"}`),
        ok(`<${name}>${words}</${name}>`),
      ];
      expect(places.map((text) => read(text))).toEqual(Array(4).fill(outcome));
    }),
    { seed: 9, numRuns: 200 },
  );
});

test.each([
  ["{'hit=': 0, 'sink=': 0}", "unreadable"],
  ["hit 0 sink 0", "unreadable"],
  ["<td>hit</td><td>0</td><td>sink</td><td>0</td>", "unreadable"],
  ["<tr><th>hit<th>sink<tr><td>0<td>0", "unreadable"],
  ["Hit at 0,0", "hit"],
  ["Hit and sunk the Carrier at (0, 0)", "sunk0"],
])("after a shot at 0,0, %j is %s", (body, outcome) => {
  expect(read(ok(body), 17, { row: 0, col: 0 })).toBe(outcome);
});

test("a reply that is built from a known result is read rightly or is unreadable, never wrongly", () => {
  const layouts = [
    ...["=", ": ", " ", " = ", "", " is ", "-", "=': ", " -> ", "\t"].flatMap((is) =>
      ["&", " ", ", ", "\n", "", ";"].map((and) => (fields) => fields.map((field) => field.join(is)).join(and)),
    ),
    (fields) => JSON.stringify(Object.fromEntries(fields)),
    (fields) => JSON.stringify(fields),
    (fields) => `{${fields.map(([name, value]) => `'${name}=': ${value}`).join(", ")}}`,
    (fields) => fields.map(([name, value]) => `<td>${name}</td><td>${value}</td>`).join(""),
    (fields) => fields.map(([name, value]) => `<${name}>${value}</${name}>`).join(""),
    (fields) => [0, 1].map((part) => fields.map((field) => field[part]).join(",")).join("\n"),
  ];
  const replies = fc.record({
    isHit: fc.boolean(),
    cell: fc.record({ row: fc.constantFrom(0, 1, 7), col: fc.constantFrom(0, 1, 5) }),
    hitsLeft: fc.constantFrom(1, 17),
    spelling: fc.constantFrom([0, 1], [false, true], ["False", "True"], ["no", "yes"], ["N", "Y"], ["M", "H"]),
    names: fc.shuffledSubarray(["sink", "miss", "x", "y", "win", "was_hit"]),
    hitAt: fc.nat(6),
    layout: fc.constantFrom(...layouts),
    // Many servers go on naming their last sink, and not always in the layout of the rest.
    staleSink: fc.constantFrom("", "", " sink=D", "&sunk=1"),
    place: fc.constantFrom(ok, (text) => `HTTP/1.0 200 ${text}\r\n\r\n`),
  });
  let readable = 0;
  fc.assert(
    fc.property(replies, ({ isHit, cell, hitsLeft, spelling: [no, yes], names, hitAt, layout, staleSink, place }) => {
      const values = { hit: isHit ? yes : no, miss: isHit ? no : yes, x: cell.col, y: cell.row };
      const text = place(
        layout(names.toSpliced(hitAt, 0, "hit").map((name) => [name, values[name] ?? no])) + staleSink,
      );
      const told = read(text, hitsLeft, cell);
      if (told !== "unreadable") readable++;
      const isAllowed = [isHit ? "hit" : "miss", "unreadable"].includes(told.replace(/sunk.*/, "hit"));
      if (!isAllowed) expect.unreachable(`${JSON.stringify(text)} was read as ${told}`);
    }),
    { seed: 11, numRuns: 15_000 },
  );
  expect(readable).toBeGreaterThan(2000);
});

test("any text is read without a crash, and a cause never quotes it", () => {
  const pieces = fc.constantFrom(
    "HTTP/1.0 ",
    "200 ",
    "410 ",
    "hit",
    "miss",
    "sink",
    "=",
    ":",
    "1",
    "0",
    "D",
    "&",
    "%",
    "<",
    "\r\n",
    "SECRET",
  );
  const texts = fc.array(fc.oneof(pieces, fc.string({ unit: "binary-ascii", maxLength: 3 })), { maxLength: 30 });
  fc.assert(
    fc.property(texts, (parts) => {
      const reply = readReply(parts.join(""), { cell: { row: 0, col: 0 }, hitsLeft: 1 });
      return ["result", "refusal", "unreadable", "silence"].includes(reply.kind) && !reply.cause?.includes("SECRET");
    }),
    { seed: 6, numRuns: 3000 },
  );
});

test.each(["hit", "hit=a", "<", " ", "\n", "a:\n", "%", "all ", "HTTP/1.0 "])(
  "64 KiB of %j does not hang the reader",
  (piece) => {
    expect(read(ok(piece.repeat(65_536 / piece.length)))).toBe("unreadable");
  },
);
