// The Play page, in a player's hands.
import { expect, test } from "vitest";
import { relayTo } from "../../gateway/test/relay.ts";
import { SHIPS, unusedPort, WATER } from "../../gateway/test/rig.ts";
import {
  browserBehindNginx,
  eventually,
  follow,
  hurryUntil,
  marks,
  PHONE,
  PROXY_URL,
  press,
  shows,
  stopsShowing,
  useBrowser,
} from "./browser.ts";
import { battleship, gatewayProcess } from "./run.ts";

const open = useBrowser();
const chatBox = (page) => page.getByPlaceholder("Say something");
const targetCell = (page, { row, col }) => page.locator(".target").getByRole("button", { name: `x ${col}, y ${row}` });

async function sit(page) {
  await Promise.all([page.waitForRequest(/state\?wait=/), press(page, "Start")]);
  return page;
}

test("a person places ships, plays a TCP bot to the end by keyboard, and comes back after a reload", async () => {
  const gateway = await gatewayProcess();
  const page = await open(gateway.url);
  await page.getByRole("link", { name: "Play now" }).click();
  const fleet = () => page.getByRole("table").textContent();
  const shuffled = await fleet();
  await page.getByRole("button", { name: /^x 0, y 0/ }).press("s");
  await expect.poll(fleet).not.toBe(shuffled);
  const placed = (await fleet()).replaceAll(/\d/g, "");
  await page.getByRole("button", { name: "Start" }).click();
  await shows(page, "Waiting for an opponent");
  const bot = battleship(["bot", "--tcp", gateway.tcpPort, "--strategy", "hunt"]);

  await page.getByPlaceholder("Say something").fill("good luck");
  await page.keyboard.press("Enter");
  for (let shot = 0; ; shot++) {
    const heading = page.getByRole("heading", { name: /^(Your turn|You win|You lose)$/ });
    await expect
      .poll(() => page.locator(".target .square:not(.open)").count(), { timeout: 10_000, interval: 5 })
      .toBe(shot);
    if ((await heading.textContent()) !== "Your turn") break;
    if (shot % 10 === 0)
      await page
        .locator(".target")
        .getByRole("button", { name: `x 0, y ${shot / 10}` })
        .focus();
    await page.keyboard.press("Enter");
    await page.keyboard.press("ArrowRight");
    if (shot !== 9) continue;
    await expect.poll(() => page.locator(".target .square:not(.open)").count()).toBe(10);
    await page.reload();
  }
  await bot.says(/Game 1 of 1: (won|lost) after/);
  const [{ id }] = (await gateway.http.get("/api/matches")).body.matches;
  const [carrier] = (await gateway.ending(id)).fleets[0];
  expect(placed.indexOf("C")).toBe(carrier.row * 10 + carrier.col);
});

test("a closed tab's seat is not paired, and an open tab's is", async () => {
  const gateway = await gatewayProcess();
  const waitingTab = async () => sit(await open(`${gateway.url}/#/play`));
  await (await waitingTab()).context().close();
  await eventually(() => gateway.metric('battleship_connections{protocol="http"}')).toBe(1);
  const ada = await gateway.seat({ name: "ada" });
  expect(ada.match).toBeUndefined();
  await shows(await waitingTab(), "ada");
});

test("behind nginx, from another machine's address, a match goes on through a restart", async () => {
  let gateway = await gatewayProcess({ flags: ["--trust-proxy", "--public-url", PROXY_URL] });
  const page = await sit(await (await browserBehindNginx(gateway))("#/play?room=Lab+3", PHONE));
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  const seated = await gateway.seat({ room: "Lab 3" });
  const rival = (cell) =>
    gateway.http.post(`${seated.path.replace("/games", "")}?x=${cell.col}&y=${cell.row}`).expect(200);
  await targetCell(page, SHIPS[0]).click();
  await rival(WATER[0]);
  await shows(page, "You fired at x 0, y 0: hit");

  await gateway.stop();
  await shows(page, "Reconnecting");
  await targetCell(page, SHIPS[1]).click();
  gateway = await gateway.again();
  await shows(page, "You fired at x 1, y 0: hit");
  await stopsShowing(page, "Reconnecting");
  expect(await marks(page)).toBe(3);
});

test("under a public URL, the page plays from any other address of the gateway", async () => {
  const gateway = await gatewayProcess({ flags: ["--public-url", `http://127.0.0.1:${await unusedPort()}/`] });
  await shows(await sit(await open(`${gateway.url}/#/play`)), "Waiting for an opponent");
});

test("ships turn and shuffle from anywhere but a text box, and move only when meant to", async () => {
  const gateway = await gatewayProcess();
  const page = await open(`${gateway.url}/#/play`);
  const cell = (col, row) => page.getByRole("button", { name: `x ${col}, y ${row}` });
  const carrier = () =>
    page.getByRole("button", { name: /Carrier/ }).evaluateAll((all) => all.map((one) => one.ariaLabel));
  const fleet = () => page.getByRole("table").textContent();
  const first = await fleet();
  await page.getByLabel("Your name").pressSequentially("rs");
  await page
    .getByRole("button", { name: /Carrier/ })
    .nth(2)
    .click();
  expect(await fleet()).toBe(first);

  await page.getByRole("heading", { name: "Place your ships" }).click();
  // Shuffles until the carrier lies across, and the top and left edges are free for moving it about.
  const shuffled = () =>
    page.keyboard
      .press("s")
      .then(fleet)
      .then((text) => text.replaceAll(/\d/g, ""));
  await expect.poll(shuffled, { interval: 1, timeout: 60_000 }).toMatch(/^(?=.*CCCCC)_{10}(_.{9}){4}/);
  await cell(0, 0).click();
  await cell(2, 0).dragTo(cell(3, 0));
  await eventually(async () => (await carrier())[0]).toBe("x 1, y 0: Carrier");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.getByRole("radio").first().press("r");
  await eventually(carrier).toEqual([0, 1, 2, 3, 4].map((row) => `x 0, y ${row}: Carrier`));
});

test("the room that was typed is kept through a match, its replay and the next, and no other room takes its seat", async () => {
  const gateway = await gatewayProcess();
  const page = await open(`${gateway.url}/#/play`);
  await page.getByLabel("Room").fill("lab7 ");
  await sit(page);
  await shows(page, "You face whoever joins room lab7");
  const rival = await gateway.seat({ room: "lab7", name: "rival" });
  await shows(page, "Your turn");

  await page.goto(`${gateway.url}/#/?room=other`);
  await follow(page, "Play now");
  expect(await page.getByLabel("Room").inputValue()).toBe("other");
  await follow(page, "Back to your match");
  await rival.leave();
  await press(page, "Play again");
  expect(await page.getByLabel("Room").inputValue()).toBe("lab7");

  await follow(page, "Matches");
  await follow(page, /rival/);
  await shows(page, "rival resigned");
  expect(await page.getByLabel("Link to this moment").inputValue()).not.toContain("lab7");
  await follow(page, "Play");
  expect(await page.getByLabel("Room").inputValue()).toBe("lab7");
});

test("a chat line is sent once, and outlasts a failure, the pairing and the chat's close", async () => {
  let gateway = await gatewayProcess();
  const page = await sit(await open(`${gateway.url}/#/play`));
  await gateway.stop();
  await chatBox(page).fill("anyone?");
  await press(page, "Send");
  await shows(page, "Not sent: the gateway is not answering");
  gateway = await gateway.again();
  await stopsShowing(page, "Not sent");
  await page.getByRole("button", { name: "Send" }).evaluate((button) => [button.click(), button.click()]);
  await page.getByRole("log").getByText("anyone?").waitFor();

  await chatBox(page).fill("half a ");
  const rival = await gateway.seat();
  await shows(page, "Resign");
  await page.keyboard.type("line");
  expect(await chatBox(page).inputValue()).toBe("half a line");
  expect(await page.getByRole("log").getByText("anyone?").count()).toBe(1);
  await rival.leave();
  await shows(page, "Chat has closed. Not sent: half a line");
  expect(await chatBox(page).count()).toBe(0);
});

test("a closed tab's match is offered again, and its clock runs on the page and in the title", async () => {
  const gateway = await gatewayProcess({ flags: ["--turn-timeout", 100] });
  const first = await sit(await open(`${gateway.url}/#/play?room=lab`));
  const rival = await gateway.seat({ room: "lab" });
  await eventually(() => first.title()).toMatch(/^1:[0-3]\d Your turn/);
  const page = await first.context().newPage();
  await first.close();
  await page.goto(gateway.url);
  await follow(page, "Back to your match");
  await eventually(() => page.getByRole("timer").textContent()).toMatch(/^(0:..|1:[0-3].)$/);
  await targetCell(page, WATER[0]).click();
  await eventually(() => page.title()).toMatch(/^Opponent's turn/);
  await rival.leave();
  await eventually(() => page.title()).toMatch(/^You win/);
});

test("leaving during an outage says that it is not done, and is done once the gateway is back", async () => {
  let gateway = await gatewayProcess();
  const page = await open(`${gateway.url}/#/play`);
  // Chromium does not always keep a response's body, so the seat's URL is taken from the page's next request.
  const [asking] = await Promise.all([page.waitForRequest(/\/seats\/[^/]+\/state/), sit(page)]);
  const { pathname } = new URL(".", asking.url());
  await gateway.http.get(`${pathname}state`).expect(200);
  await gateway.stop();
  await press(page, "Leave");
  await shows(page, "You have not left yet");
  gateway = await gateway.again();
  await shows(page, "Place your ships");
  await gateway.http.get(`${pathname}state`).expect(404);
});

test("a shot that is fired into a silent network is warned of, and lands once", async () => {
  const gateway = await gatewayProcess();
  const relay = await relayTo(gateway.httpPort);
  const page = await sit(await open(`${relay.url}/#/play`, { hasClock: true }));
  const rival = await gateway.seat();
  await shows(page, "Your turn");
  relay.cut();
  await targetCell(page, SHIPS[0]).click();
  await hurryUntil(page, "Reconnecting");
  relay.mend();
  await hurryUntil(page, "You fired at x 0, y 0: hit");
  expect((await rival.state()).shots.own).toHaveLength(1);
});

test("on a phone the target stays where it is, however long the opponent's name", async () => {
  const gateway = await gatewayProcess();
  const page = await sit(await open(`${gateway.url}/#/play`, PHONE));
  const rival = await gateway.seat({ name: "very long ".repeat(25) });
  const place = () => page.locator(".target table").evaluate((grid) => grid.getBoundingClientRect().top + scrollY);
  const atFirst = await place();
  await targetCell(page, WATER[0]).click();
  await shows(page, "You fired");
  expect(await place()).toBe(atFirst);
  await rival.fire(WATER[0]);
  await shows(page, "Your turn");
  expect(await place()).toBe(atFirst);
});
