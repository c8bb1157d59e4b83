import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { SHIPS, WATER } from "../../gateway/test/rig.ts";
import { battleship, gatewayProcess, need } from "./run.ts";

const MARKUP = '<img src=x onerror="document.title=1">';
let browser: Browser | undefined;

beforeAll(async () => {
  const command = need(
    "Chromium (or its path in CHROMIUM)",
    process.env.CHROMIUM,
    "chromium",
    "chromium-browser",
    "google-chrome",
  );
  const executablePath = execFileSync("which", [command], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
});
afterAll(() => browser?.close());

/** A page that must throw nothing, break no content policy and ask no other host. */
async function open(url) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const shows = (page, text) => page.getByText(text).first().waitFor();
const marks = (page) => page.locator(".square:not(.open)").count();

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
  async function waitingTab() {
    const page = await open(`${gateway.url}/#/play`);
    await Promise.all([page.waitForRequest(/state\?wait=/), page.getByRole("button", { name: "Start" }).click()]);
    return page;
  }
  await (await waitingTab()).close();
  await expect.poll(() => gateway.metric('battleship_connections{protocol="http"}')).toBe(1);
  const ada = await gateway.seat({ name: "ada" });
  expect(ada.match).toBeUndefined();
  await shows(await waitingTab(), "ada");
});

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

test("a plain board page keeps itself current, chats, and frees the walk-up seat", async () => {
  const gateway = await gatewayProcess();
  const rival = await gateway.seat({ name: MARKUP });
  await Promise.all([gateway.http.post("/?x=0&y=0").expect(200), rival.fire(WATER[0])]);
  const page = await open(`${gateway.url}/own_board.html`);
  await rival.fire(WATER[1]);
  await shows(page, `Your turn against ${MARKUP}`);
  expect(await marks(page)).toBe(2);
  await page.getByLabel("Chat").fill(MARKUP);
  await page.keyboard.press("Enter");
  await page.getByRole("log").getByText(MARKUP).waitFor();
  await page.getByRole("button", { name: "Give up" }).click();
  expect((await gateway.ending((await rival.state()).match)).reason).toBe("resigned");
  await shows(page, "nobody has fired here yet");
});
