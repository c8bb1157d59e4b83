// The plain board pages of the 10×10 protocol.
import { expect, test } from "vitest";
import { relayTo } from "../../gateway/test/relay.ts";
import { WATER } from "../../gateway/test/rig.ts";
import { eventually, MARKUP, marks, press, shows, stopsShowing, useBrowser } from "./browser.ts";
import { gatewayProcess } from "./run.ts";

const open = useBrowser();

test("a page that is opened before the first shot follows the walk-up seat as it comes and goes", async () => {
  const gateway = await gatewayProcess();
  const page = await open(`${gateway.url}/own_board.html`);
  await shows(page, "nobody has fired here yet");
  const rival = await gateway.seat({ name: MARKUP });
  await Promise.all([gateway.http.post("/?x=0&y=0").expect(200), rival.fire(WATER[0])]);
  await rival.fire(WATER[1]);
  await eventually(() => marks(page)).toBe(2);
  await shows(page, `Your turn against ${MARKUP}`);
  expect(await page.title()).toMatch(/^\d:\d\d Your turn/);
  await page.getByLabel("Chat").fill(MARKUP);
  await page.getByRole("button", { name: "Send" }).evaluate((button) => [button.click(), button.click()]);
  await page.getByRole("log").getByText(MARKUP).waitFor();
  await press(page, "Give up");
  await shows(page, "nobody has fired here yet");
  expect(await page.locator("body").innerText()).not.toMatch(/Your turn|afloat|Send/);
  expect(await rival.state()).toMatchObject({ result: { reason: "resigned" }, chat: [{ text: MARKUP }] });
});

test("a page keeps a line that it could not send, and drops its box when the match is over", async () => {
  const gateway = await gatewayProcess();
  const ada = await gateway.seat({ vs: "hunt" });
  const page = await open(`${gateway.url}${ada.path}own_board.html`);
  await gateway.stop();
  await shows(page, "Not connected");
  await page.getByLabel("Chat").fill("hello");
  await press(page, "Send");
  await shows(page, "Not sent");
  await gateway.again();
  await stopsShowing(page, /Not (sent|connected)/);
  await press(page, "Send");
  await page.getByRole("log").getByText("hello").waitFor();
  await ada.leave();
  await page.getByLabel("Chat").waitFor({ state: "hidden" });
});

test("a page warns of a network that has gone silent", async () => {
  const gateway = await gatewayProcess();
  const relay = await relayTo(gateway.httpPort);
  const page = await open(`${relay.url}${(await gateway.seat()).path}own_board.html`);
  relay.cut();
  await shows(page, "Not connected");
});
