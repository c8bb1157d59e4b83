// The lobby, the replay and the projector.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { relayTo } from "../../gateway/test/relay.ts";
import { SHIPS, scratch, WATER } from "../../gateway/test/rig.ts";
import {
  eventually,
  hurryUntil,
  MARKUP,
  marks,
  overflowOf,
  PHONE,
  PROJECTOR,
  press,
  shows,
  stopsShowing,
  useBrowser,
} from "./browser.ts";
import { BATTLESHIP, battleship, gatewayProcess, start } from "./run.ts";

const open = useBrowser();
const LONG = "W".repeat(250);

function withRooms(...rooms) {
  const file = join(scratch(), "rooms.json");
  writeFileSync(file, JSON.stringify(rooms));
  return gatewayProcess({ flags: ["--rooms", file] });
}

test("a spectator watches live through a restart, sees markup as text, and then scrubs the replay", async () => {
  let gateway = await gatewayProcess({ flags: ["--admin-token", "referee"] });
  const page = await open(gateway.url);
  await shows(page, "Nobody is playing");
  const [ada, bob] = [await gateway.seat({ name: MARKUP }), await gateway.seat({ name: "bob" })];
  await page.getByRole("link", { name: MARKUP }).click();
  await ada.fire(SHIPS[0]);
  await bob.say(MARKUP);
  await page.getByRole("log").getByText(MARKUP).waitFor();
  expect([await marks(page), await page.locator(".ship").count(), await page.locator("main img").count()]).toEqual([
    1, 0, 0,
  ]);

  await page.getByText("Referee's view").click();
  await page.getByPlaceholder("Admin token").fill("referee");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator(".ship").count()).toBe(34);

  await gateway.stop();
  await shows(page, "Reconnecting");
  gateway = await gateway.again();
  for (const [index, cell] of SHIPS.slice(1).entries()) await bob.fire(WATER[index]).then(() => ada.fire(cell));
  await page.getByRole("heading", { name: `${MARKUP} wins` }).waitFor();
  expect(await marks(page)).toBe(33);

  await page.getByRole("slider").fill("7");
  await expect.poll(() => marks(page)).toBe(7);
  const shared = await open(await page.getByLabel("Link to this moment").inputValue());
  await shows(shared, "7 / 33");
  expect(await marks(shared)).toBe(7);

  const link = shared.url();
  await press(shared, "Next shot");
  await shows(shared, "8 / 33");
  for (const _ of [1, 2]) await press(shared, "Previous shot");
  await eventually(() => shared.url()).toMatch(/shot=6$/);
  await shared.goto(link);
  await shows(shared, "7 / 33");
  expect(await shared.getByRole("list", { name: "Legend" }).innerText()).toMatch(/Miss.*Hit.*Sunk/s);
});

test("the projector follows a room by itself, and a wrong link says so", async () => {
  const gateway = await gatewayProcess();
  const page = await open(`${gateway.url}/#/follow?room=lab`);
  await shows(page, "Waiting for a match");
  const first = await gateway.seat({ room: "lab", name: "first", vs: "hunt" });
  await shows(page, "first to fire");
  await first.leave();
  await gateway.seat({ room: "lab", name: "second", vs: "hunt" });
  await shows(page, "first resigned");
  await shows(page, "second to fire");
  await page.goto(`${gateway.url}/#/match/nothing`);
  await shows(page, "No such match");
});

test("the projector leaves an abandoned match, and lists every quick one", async () => {
  const gateway = await gatewayProcess();
  await gateway.seat({ name: "idler", vs: "hunt" });
  const page = await open(`${gateway.url}/#/follow`, { ...PROJECTOR, hasClock: true });
  await shows(page, "idler to fire");
  const names = ["one", "two", "three"];
  for (const name of names) await (await gateway.seat({ name, vs: "hunt" })).leave();
  await eventually(() => page.locator(".rail .versus > :first-child bdi").allTextContents()).toEqual(
    names.toReversed(),
  );
  await hurryUntil(page, /(one|two|three) resigned/);
  await gateway.seat({ name: "mover", vs: "hunt" });
  await hurryUntil(page, "mover to fire");
});

test("a silent drop is warned of, and what happened meanwhile is then shown", async () => {
  const gateway = await gatewayProcess();
  const relay = await relayTo(gateway.httpPort);
  const ada = await gateway.seat({ name: "ada", vs: "hunt" });
  const paths = [`match/${ada.match}`, "follow", ""];
  const pages = await Promise.all(paths.map((path) => open(`${relay.url}/#/${path}`, { hasClock: true })));
  await Promise.all(pages.map((page) => shows(page, /ada to fire|In play/)));
  relay.cut();
  await ada.leave();
  await Promise.all(pages.map((page) => hurryUntil(page, "The gateway is not answering")));
  relay.mend();
  await Promise.all(pages.map((page) => hurryUntil(page, "resigned")));
  await Promise.all(pages.map((page) => stopsShowing(page, "The gateway is not answering")));
});

test("when the gateway comes back with other data, nothing of the old is left on any page", async () => {
  const gateway = await gatewayProcess();
  const { match } = await gateway.seat({ name: "ada", vs: "hunt" });
  const pages = await Promise.all([`match/${match}`, "follow", ""].map((path) => open(`${gateway.url}/#/${path}`)));
  await Promise.all(pages.map((page) => shows(page, "ada")));
  await gateway.stop();
  await gatewayProcess({ httpPort: gateway.httpPort });
  const texts = ["No such match", "Waiting for a match", "Nobody is playing"];
  await Promise.all(pages.map((page, index) => shows(page, texts[index])));
  for (const page of pages) await stopsShowing(page, /ada|not answering/);
});

test("the referee's token is refused in plain words, and works when given during an outage", async () => {
  const gateway = await gatewayProcess({ flags: ["--admin-token", "referee"] });
  const page = await open(`${gateway.url}/#/match/${(await gateway.seat({ vs: "hunt" })).match}`);
  await page.getByText("Referee's view").click();
  const give = (token) =>
    page
      .getByLabel("Admin token")
      .fill(token)
      .then(() => page.keyboard.press("Enter"));
  for (const token of ["ключ", "wrong", "wrong"])
    await give(token).then(() => shows(page, "That is not the admin token"));
  await gateway.stop();
  await give("referee");
  await shows(page, "Trying again");
  await gateway.again();
  await eventually(() => page.locator(".ship").count()).toBe(34);
});

test.each(["Lab 3", "équipe", "it's $HOME & `more`!"])(
  "the guide's line for the room %s works as pasted",
  async (room) => {
    const gateway = await gatewayProcess();
    const page = await open(gateway.url);
    await page.getByLabel("Room name").fill(`${room} `);
    await page.keyboard.press("Enter");
    await shows(page, "npm install -g");
    const line = await page.locator("pre", { hasText: /bot --tcp.*--room/ }).textContent();
    const rival = await gateway.seat({ room });
    start("sh", ["-c", line.replace("battleship", 'exec "$0" "$1"'), process.execPath, BATTLESHIP]);
    await eventually(async () => (await rival.state()).phase).toBe("playing");
  },
);

test("Recent goes by the time of the end, and tells of blank names and of one shot in plain English", async () => {
  const gateway = await gatewayProcess();
  const [blank, slow] = [await gateway.seat({ name: " " }), await gateway.seat({ name: "slow" })];
  await blank.fire(WATER[0]);
  await (await gateway.seat({ name: "quick", vs: "hunt" })).leave();
  const page = await open(gateway.url);
  await shows(page, "quick");
  await slow.leave();
  const rows = () => page.locator("section", { hasText: "Recent" }).getByRole("link").allTextContents();
  await eventually(rows).toEqual([
    expect.stringContaining("(no name) won (resigned) · 1 shot "),
    expect.stringContaining("quick"),
  ]);
  await page.getByRole("link", { name: "slow" }).first().click();
  await page.getByRole("heading", { name: "(no name) wins" }).waitFor();
});

test("a room with rules of its own offers no play, and its boards fit the projector with their coordinates", async () => {
  const gateway = await withRooms(
    { name: "tall", rows: 30, cols: 10 },
    { name: "big", rows: 30, cols: 30 },
    { name: "huge", rows: 100, cols: 100 },
  );
  const page = await open(`${gateway.url}/#/?room=big`, PROJECTOR);
  await shows(page, "only TCP players can enter");
  expect(await page.getByRole("link", { name: "Play now" }).count()).toBe(0);
  await page.goto(`${gateway.url}/#/play?room=big`);
  await eventually(() => page.getByRole("button", { name: "Start" }).isDisabled()).toBe(true);

  for (const room of ["tall", "big", "huge"]) {
    for (const name of ["one", "two"]) await gateway.player(name, { password: `xyzzy?room=${room}` });
    await page.goto(`${gateway.url}/#/follow?room=${room}`);
    const label = page.getByRole("rowheader", { name: "20" }).first().locator("span");
    expect(
      await label.evaluate((span) => span.checkVisibility({ opacityProperty: true }) && span.scrollWidth),
    ).toBeGreaterThan(10);
    expect(await overflowOf(page)).toEqual({ right: 0, below: 0 });
  }
});

test("long names and lines move nothing on the projector, and overflow no page of a small phone", async () => {
  const gateway = await gatewayProcess();
  const [long, bob] = [await gateway.seat({ name: LONG, room: LONG }), await gateway.seat({ name: "bob", room: LONG })];
  const page = await open(`${gateway.url}/#/follow?room=${LONG}`, PROJECTOR);
  const place = () => page.getByRole("table").first().boundingBox();
  const atFirst = await place();
  await long.fire(WATER[0]);
  await Promise.all([long.say(LONG), bob.say(`${LONG} `.repeat(9))]);
  await eventually(() => page.locator(".ticker li").count()).toBe(2);
  expect([await place(), await overflowOf(page)]).toEqual([atFirst, { right: 0, below: 0 }]);

  await page.setViewportSize(PHONE.viewport);
  const [ticker, sender] = await Promise.all(
    [".ticker", ".ticker .from"].map((part) => page.locator(part).first().boundingBox()),
  );
  expect(sender.y).toBeGreaterThanOrEqual(ticker.y - 1);
  await page.setViewportSize({ width: 320, height: 600 });
  for (const [path, text] of [
    ["follow", "Results"],
    [`match/${bob.match}`, "Last shot"],
    ["", "In play"],
    ["play", "hunt bot"],
  ]) {
    await page.goto(`${gateway.url}/#/${path}?room=${LONG}`);
    await shows(page, text);
    expect((await overflowOf(page)).right, path).toBe(0);
  }
});

test("the demo stays for the replay once its page has been opened", async () => {
  const demo = battleship(["demo", "--pace", 60]);
  const page = await open((await demo.says(/http:\S+/))[0]);
  await demo.says(/until you press Ctrl-C/);
  await page.locator(".rail").getByRole("link").click();
  await press(page, "Previous shot");
  await shows(page, "to fire");
  expect((await demo.stop("SIGINT")).code).toBe(0);
});
