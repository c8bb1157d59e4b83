// A tournament's page in real Chromium, while a class plays at a pace that people can follow.
import { setTimeout as sleep } from "node:timers/promises";
import { type CDPSession, chromium, type Page } from "playwright-core";
import type { Work } from "../works.ts";
import { playEntry } from "./entrants.ts";
import { GAMES, startEvent, urlOf } from "./event.ts";
import type { Figures } from "./figures.ts";

const PACE_MS = 50;
/** By then the first matches have ended, so the standings move while they are watched. */
const HEAD_START_MS = 8000;
const WATCH_SECONDS = 12;
const PROJECTOR = { width: 1920, height: 1080 };

/** Runs in the page before its own script. A timer set in an animation frame fires once that frame is painted. */
const PROBE = `
  window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration)))
    .observe({ type: "longtask" });
  window.painted = new Promise((resolve) => {
    const look = () =>
      document.querySelector(".standings tbody tr")
        ? setTimeout(() => resolve(performance.now()))
        : requestAnimationFrame(look);
    look();
  });`;

export const TOURNAMENT_PAGE: Omit<Work<Figures>, "unit"> = {
  title: "A live tournament's page in Chromium",
  entrants: { "24 entrants": () => measurePage(24), "200 entrants": () => measurePage(200) },
};

async function measurePage(count: number): Promise<Figures> {
  const { server, id, codes } = await startEvent(count, "tcp");
  // The entrants play until the gateway stops under them.
  const playing = Promise.allSettled(
    codes.map((code) => playEntry(server.tcpPort, code, GAMES * (count - 1), PACE_MS)),
  );
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-background-networking", "--no-proxy-server"],
  });
  try {
    const page = await browser.newPage({ viewport: PROJECTOR });
    await sleep(HEAD_START_MS);
    return await watchPage(page, `${urlOf(server)}/#/tournament/${id}`);
  } finally {
    await browser.close();
    await server.stop();
    await playing;
  }
}

async function watchPage(page: Page, url: string): Promise<Figures> {
  const devtools = await page.context().newCDPSession(page);
  let bytes = 0;
  devtools.on("Network.loadingFinished", ({ encodedDataLength }) => (bytes += encodedDataLength));
  devtools.on("Network.webSocketFrameReceived", ({ response }) => (bytes += response.payloadData.length));
  await devtools.send("Network.enable");
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.addInitScript(PROBE);
  await page.goto(url);
  const paintMs = await page.evaluate<number>("painted");
  const firstBytes = bytes;

  await sleep(1000);
  await page.evaluate("longTasks.length = 0");
  const before = { bytes, seconds: await busySeconds(devtools) };
  await sleep(WATCH_SECONDS * 1000);
  const seconds = (await busySeconds(devtools)) - before.seconds;
  const longTasks = await page.evaluate<number[]>("longTasks");
  return {
    "first paint of the standings, ms": paintMs,
    "received until then, KiB": firstBytes / 1024,
    "CPU of the page's main thread, %": (100 * seconds) / WATCH_SECONDS,
    [`tasks over 50 ms, in ${WATCH_SECONDS} s`]: longTasks.length,
    "the longest of them, ms": Math.max(0, ...longTasks),
    "received while live, KiB a second": (bytes - before.bytes) / 1024 / WATCH_SECONDS,
  };
}

async function busySeconds(devtools: CDPSession): Promise<number> {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
}
