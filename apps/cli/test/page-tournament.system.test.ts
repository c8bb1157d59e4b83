// A tournament's page, and an entrant who plays by hand.
import { getTournament, openAdmin } from "@battleship/client";
import { expect, test } from "vitest";
import { SHIPS, WATER } from "../../gateway/test/rig.ts";
import {
  eventually,
  follow,
  MARKUP,
  marks,
  overflowOf,
  PROJECTOR,
  press,
  shows,
  stopsShowing,
  useBrowser,
} from "./browser.ts";
import { battleship, gatewayProcess } from "./run.ts";

const open = useBrowser();

async function tournamentOf(names, plan = {}) {
  const gateway = await gatewayProcess({ flags: ["--admin-token", "admin"] });
  const admin = openAdmin(gateway.url, "admin");
  const { id, entrants } = await admin.createTournament({
    name: "lab5",
    entrants: names.map((name) => ({ name })),
    ...plan,
  });
  const codes = Object.fromEntries(entrants.map(({ name, code }) => [name, code]));

  /** Takes a seat, and gives it once it has an opponent. */
  async function enter(name) {
    const seat = await gateway.seat({ entry: codes[name] });
    const { match, player } = (await gateway.http.get(`${seat.path}state?wait=60`)).body;
    return { ...seat, match, player };
  }
  const meet = (...pair) => Promise.all(pair.map(enter));
  const page = `${gateway.url}/#/tournament/${id}`;
  return { gateway, admin, id, codes, enter, meet, page, instructor: admin.tournament(id) };
}

const rowsOf = (page) =>
  page
    .locator(".standings tbody tr")
    .evaluateAll((rows) => rows.map(({ cells }) => [0, 1, 2, 3, 7].map((index) => cells[index].textContent).join(" ")));

async function enterCode(page, code) {
  await page.getByLabel("Entry code").fill(code);
  await page.keyboard.press("Enter");
}

test("the page follows a tournament from who is missing to its podium, through a restart", async () => {
  const { gateway, id, page: url, instructor, meet } = await tournamentOf(["ada", "bob", MARKUP], { games: 1 });
  const page = await open(url, PROJECTOR);
  await shows(page, `port ${gateway.tcpPort}`);
  const meeting = meet("ada", "bob");
  await shows(page, "2 present");
  expect(await page.getByRole("list", { name: "Missing" }).innerText()).toBe(MARKUP);

  await instructor.start();
  const [ada, bob] = await meeting;
  await Promise.all([ada.fire(SHIPS[0]), bob.fire(WATER[0])]);
  await eventually(() => marks(page)).toBe(2);
  await gateway.stop();
  await shows(page, "Reconnecting");
  await gateway.again();
  await ada.leave();
  await eventually(async () => (await rowsOf(page))[0]).toBe("1 bob 1 0 present");
  await eventually(() => rowsOf(page)).toEqual(["1 bob 1 0 missing", "2 ada 0 1 missing", `2 ${MARKUP} 0 0 missing`]);
  const [{ rating, interval }] = (await getTournament(gateway.url, id)).standings;
  await page.getByRole("img", { name: `${rating}, between ${interval[0]} and ${interval[1]}` }).waitFor();
  await stopsShowing(page, "Reconnecting");

  await instructor.finish();
  await eventually(() => page.getByRole("list", { name: "Podium" }).textContent()).toBe("bob1st 1 win");
  expect(await overflowOf(page)).toEqual({ right: 0, below: 0 });
  await page.goto(`${gateway.url}/#/tournament/nothing`);
  await shows(page, "No such tournament");
});

test("a projector on the gateway's own machine shows the address that the class must use", async () => {
  const gateway = await gatewayProcess({
    flags: ["--admin-token", "admin", "--public-url", "http://games.example.org"],
  });
  const { id } = await openAdmin(gateway.url, "admin").createTournament({ name: "lab5", entrants: [{ name: "ada" }] });
  const page = await open(`${gateway.url}/#/tournament/${id}`, PROJECTOR);
  await shows(page, "battleship run --gateway http://games.example.org/ --entry YOUR-CODE");
});

test("a cell of the cross table opens that pair's replays, and a replay leads back", async () => {
  const { page: url, instructor, meet } = await tournamentOf(["ada", "bob", "cy"]);
  await instructor.start();
  const [annulled] = await meet("ada", "bob");
  await annulled.leave();
  await instructor.replay(annulled.match);
  await (await meet("ada", "bob"))[1].leave();
  await meet("ada", "bob");
  const page = await open(url);
  await follow(page, "Cross table");
  await press(page, "bob against ada: 0 won, 1 lost, playing");
  await eventually(() => page.getByRole("dialog").getByRole("link").allTextContents()).toEqual([
    "Replay 1: bob won (resigned) · does not count",
    "Replay 2: ada won (resigned)",
    " Playing now",
  ]);
  await follow(page, "Replay 2");
  await shows(page, "ada wins: bob resigned");
  await follow(page, "Tournament");
  await shows(page, "1 of 6 matches played");
});

test("with 200 entrants every name can be found, the pages turn, and the cross table draws only what is in sight", async () => {
  const names = Array.from({ length: 200 }, (_, index) =>
    index === 199 ? "Zoë".padEnd(200, "W") : `entrant ${index}`,
  );
  const { page: url, instructor, meet } = await tournamentOf(names);
  await instructor.start();
  await (await meet(names[198], names[199]))[1].leave();
  const page = await open(url, { ...PROJECTOR, hasClock: true, reducedMotion: "reduce" });
  await shows(page, "200 entrants");
  expect(await overflowOf(page)).toEqual({ right: 0, below: 0 });
  for (const _ of [1, 2, 3]) await page.clock.fastForward(6000);
  await eventually(() => page.locator(".standings").evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(700);
  await page.getByLabel("Find a name").fill("zoe");
  await eventually(() => rowsOf(page)).toEqual([expect.stringMatching(/ZoëW+ 0 1 missing/)]);

  await follow(page, "Cross table");
  await page.getByRole("rowheader", { name: names[198] }).waitFor();
  await page.locator(".cross").evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await page.getByRole("button", { name: /^ZoëW+ against entrant 198: 0 won, 1 lost/ }).waitFor();
  expect(await page.locator(".cross td").count()).toBeLessThan(1200);
  await page.setViewportSize({ width: 320, height: 600 });
  for (const view of ["Standings", "Cross table"]) {
    await follow(page, view);
    await page.getByRole("table", { name: view }).waitFor();
    expect((await overflowOf(page)).right, view).toBe(0);
  }
});

test("an entrant gives a code on the Play page, plays all that is owed, and is told their place", async () => {
  const { gateway, codes, instructor, enter } = await tournamentOf(["ada", "bob"]);
  const page = await open(`${gateway.url}/#/play`);
  await enterCode(page, "entry-0000-0000-0000");
  await shows(page, "that entry code is not known here");
  await enterCode(page, ` ${codes.ada.toLowerCase()}`);
  await press(page, "Ready");
  await shows(page, "lab5 has not started yet");
  await instructor.start();
  const fleets = [];
  for (const onward of ["Next match", "See your place"]) {
    const bob = await enter("bob");
    await shows(page, "Resign");
    await bob.leave();
    fleets.push((await gateway.ending(bob.match)).fleets[2 - bob.player]);
    await press(page, onward);
    if (onward === "Next match") await press(page, "Ready");
  }
  await shows(page, "You finished 1st of 2");
  expect(fleets[0]).not.toEqual(fleets[1]);
  expect(page.url() + (await page.evaluate(() => JSON.stringify(localStorage)))).not.toMatch(/entry-/i);
});

test("a second browser takes a match over only when told to, and the first is told why it lost the seat", async () => {
  const { gateway, codes, instructor, enter } = await tournamentOf(["ada", "bob"], { games: 1 });
  await instructor.start();
  const [first, second] = [await open(`${gateway.url}/#/play`), await open(`${gateway.url}/#/play`)];
  await first.getByLabel("Your name").fill(codes.ada);
  await press(first, "Start");
  await press(first, "Ready");
  await enter("bob");
  const ownBoard = (page) => page.getByRole("table", { name: "ada's board" }).textContent();
  const fleet = await ownBoard(first);
  await enterCode(second, codes.ada);
  await press(second, "Take over the match");
  expect(await ownBoard(second)).toBe(fleet);
  await shows(first, "another program has come with the same entry code");
  expect(await first.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/entry-/i);
});

test("an entrant who is waiting when the tournament is finished is shown their place", async () => {
  const { gateway, codes, instructor } = await tournamentOf(["ada", "bob"]);
  await instructor.start();
  const page = await open(`${gateway.url}/#/play`);
  await enterCode(page, codes.ada);
  await press(page, "Ready");
  await shows(page, "Waiting for an opponent");
  await instructor.finish();
  await shows(page, "You finished 1st of 2");
});

test("a name that the operator removes leaves a page that is showing its match", async () => {
  const { gateway, admin } = await tournamentOf([]);
  const { match, player } = await gateway.seat({ name: "rude", vs: "hunt" });
  const pages = await Promise.all([`match/${match}`, "follow"].map((path) => open(`${gateway.url}/#/${path}`)));
  await Promise.all(pages.map((page) => shows(page, "rude")));
  await admin.redact(match, { player });
  await Promise.all(pages.map((page) => stopsShowing(page, "rude")));
});

test("the demo's tournament is played to its end on the page", async () => {
  const demo = battleship(["demo", "--tournament", "--pace", 1]);
  const page = await open((await demo.says(/http:\S+/))[0]);
  await demo.says(/66 of 66 matches played.*until you press Ctrl-C/s);
  await page.getByRole("list", { name: "Podium" }).waitFor();
  expect((await demo.stop("SIGINT")).code).toBe(0);
});
