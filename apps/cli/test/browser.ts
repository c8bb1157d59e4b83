// Chromium for the page's tests, on this machine or behind nginx in a network of its own.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { scratch } from "../../gateway/test/rig.ts";
import { need } from "./run.ts";

export const MARKUP = '<img src=x onerror="document.title=1">';
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
export const PHONE = { viewport: { width: 390, height: 720 } };
/** Not loopback, so the page is not a secure context there, as on a class's own network. */
export const PROXY_URL = "http://192.0.2.1/games/";

function findChromium() {
  const names = [process.env.CHROMIUM, "chromium", "chromium-browser", "google-chrome"];
  return execFileSync("which", [need("Chromium (or its path in CHROMIUM)", ...names)], { encoding: "utf8" }).trim();
}

const launch = (executablePath) =>
  chromium.launch({ executablePath, args: ["--disable-background-networking", "--no-proxy-server"] });

/** A page in a profile of its own, whose tabs must throw nothing, break no content policy and ask no other host. */
async function openIn(browser, url, options) {
  const context = await browser.newContext(options);
  const faults = [];
  context.setDefaultTimeout(30_000);
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  context.on("request", (asked) => new URL(asked.url()).origin === new URL(url).origin || faults.push(asked.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  if (options?.hasClock) await page.clock.install();
  await page.goto(url);
  return page;
}

/** Starts one Chromium for a file's tests, and gives the function that opens a page in it. */
export function useBrowser() {
  const browsers = [];
  beforeAll(async () => void browsers.push(await launch(findChromium())));
  afterAll(() => browsers[0]?.close());
  return (url, options) => openIn(browsers[0], url, options);
}

/** The same, for one test, in a network namespace in which the gateway is reached only through nginx. */
export async function browserBehindNginx({ httpPort }) {
  const home = scratch();
  const [socket, config, script] = ["gateway.sock", "nginx.conf", "chromium"].map((name) => join(home, name));
  // A Unix socket is the one thing that crosses into a network namespace.
  const bridge = createServer((inner) => pipeline(inner, connect(httpPort, "127.0.0.1"), inner, () => {}));
  bridge.listen(socket);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${home};`);
  const { hostname, pathname } = new URL(PROXY_URL);
  writeFileSync(
    config,
    `user root; master_process off; pid ${home}/pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      map $http_upgrade $connection_upgrade { default upgrade; "" close; }
      server {
        listen ${hostname}:80;
        location ${pathname} {
          proxy_pass http://unix:${socket}:/; proxy_http_version 1.1; proxy_buffering off;
          proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $remote_addr;
          proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $connection_upgrade;
        }
      }
    }`,
  );
  const [ip, nginx] = [need("iproute2", "ip", "/usr/sbin/ip"), need("nginx", "nginx", "/usr/sbin/nginx")];
  const inside = `${ip} link set lo up && ${ip} address add ${hostname}/32 dev lo &&
    ${nginx} -e stderr -c ${config} 3>&- 4>&- && exec "$@"`;
  // A process namespace of its own ends nginx with the browser.
  const alone = `${need("util-linux", "unshare")} --map-root-user --net --pid --fork --kill-child --mount-proc`;
  writeFileSync(script, `#!/bin/sh\nexec ${alone} sh -c '${inside}' sh ${findChromium()} "$@"\n`, { mode: 0o755 });
  const browser = await launch(script);
  onTestFinished(() => browser.close().then(() => void bridge.close()));
  return (path, options) => openIn(browser, PROXY_URL + path, options);
}

export const shows = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
export const stopsShowing = (page, text) =>
  page.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name }).first().click();
export const marks = (page) => page.locator(".square:not(.open)").count();
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** How many pixels of the page lie past the window's right and bottom edges. */
export const overflowOf = (page) =>
  page.evaluate(() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    return { right: scrollWidth - innerWidth, below: scrollHeight - innerHeight };
  });

/** Sets the clock of a page that has one forward, a few seconds at a time, until the page shows a text. */
export function hurryUntil(page, text) {
  const isShown = () => page.clock.fastForward(3000).then(() => page.getByText(text).first().isVisible());
  return expect.poll(isShown, { timeout: 30_000, interval: 200 }).toBe(true);
}
