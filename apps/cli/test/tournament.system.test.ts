// One whole tournament with every kind of player, as an instructor would run it.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getEntry, getTournament, hasMoreToPlay, listMatches } from "@battleship/client";
import { parse } from "csv-parse/sync";
import { expect, test, vi } from "vitest";
import { folderOf } from "../../../packages/programs/test/folder.ts";
import { boardOf, FLEET, scratch } from "../../gateway/test/rig.ts";
import { shows, useBrowser } from "./browser.ts";
import { battleship, gatewayProcess, need, program, start } from "./run.ts";

const open = useBrowser();
const PATIENCE = { timeout: 240_000, interval: 100 };
const sourceOf = (name) => readFileSync(program(name), "utf8");

function pythonPair() {
  // The client starts once for each shot, and a version manager's `python3` takes several times as long as Python's own.
  const python = execFileSync(need("Python 3", "python3"), ["-c", "import sys; print(sys.executable)"], {
    encoding: "utf8",
  });
  return folderOf({
    "battleship.json": JSON.stringify({ client: `"${python.trim()}" -S client.py {host} {port} {x} {y}` }),
    "own_board.txt": boardOf(FLEET),
    "server.py": sourceOf("server.py"),
    "client.py": sourceOf("client.py"),
  });
}

/** A student types the code where the name was, and starts the client once for each match. */
async function playInJava({ url, tcpPort }, code) {
  const cwd = folderOf({ "Player.java": sourceOf("Player.java").replace('"java"', `"${code}"`) });
  expect(await start(need("a JDK, version 11 or later", "javac"), ["Player.java"], { cwd }).done).toMatchObject({
    code: 0,
  });
  while (hasMoreToPlay(await vi.waitFor(() => getEntry(url, code), PATIENCE))) {
    await start("java", ["Player", "127.0.0.1", tcpPort], { cwd }).done;
  }
}

/** Presses on and fires at the first open cell, until the page shows the place or a few shots at `rival`. */
function playInBrowser(page, rival) {
  const step = (name) => {
    const isMidMatch = document.querySelectorAll(".target .square:not(.open)").length >= 3;
    const text = document.body.textContent;
    if (text.includes("You finished") || (name && isMidMatch && text.includes(name))) return true;
    const onward = [...document.querySelectorAll("button")].find(({ textContent }) =>
      /^(Ready|Next match|See your place)$/.test(textContent),
    );
    (onward ?? document.querySelector('.target button[aria-disabled="false"]'))?.click();
    return false;
  };
  return page.waitForFunction(step, rival, { polling: 20, timeout: PATIENCE.timeout });
}

/** The two names and the ending of each match, from its events and nothing else. */
async function matchesOf(gateway, tournament) {
  const { matches, next } = await listMatches(gateway.url, { tournament, limit: 100 });
  expect(next).toBeNull();
  const stories = await Promise.all(matches.map(({ id }) => gateway.events(id)));
  return stories.map((events) => {
    const { match, winner, reason } = events.find(({ type }) => type === "ended");
    return { match, names: events[0].players.map(({ name }) => name), winner, reason };
  });
}

function standingsFrom(matches, names) {
  const games = matches.map(({ names, winner, reason }) => ({
    winner: names[winner - 1],
    loser: names[2 - winner],
    reason,
  }));
  const winsOf = (name) => games.filter(({ winner }) => winner === name);
  const rankOf = (name) => {
    const overTied = winsOf(name).filter(({ loser }) => winsOf(loser).length === winsOf(name).length);
    return winsOf(name).length * 100 + overTied.length;
  };
  return names.map((name) => {
    const [won, losses] = [winsOf(name).length, games.filter(({ loser }) => loser === name)];
    return {
      name,
      place: 1 + names.filter((other) => rankOf(other) > rankOf(name)).length,
      played: won + losses.length,
      won,
      lost: losses.length,
      forfeited: losses.filter(({ reason }) => reason !== "sunk").length,
      unplayed: names.length - 1 - won - losses.length,
    };
  });
}

test("Java, Python, a browser and a house bot play a tournament whose standings are what its events say", async () => {
  const gateway = await gatewayProcess();
  async function tournament(command, ...args) {
    const where = ["--gateway", gateway.url, "--data", gateway.data];
    const { code, stdout, stderr } = await battleship(["tournament", command, "lab5", ...args, ...where]).done;
    expect(code, stderr).toBe(0);
    return stdout;
  }
  const roster = join(scratch(), "roster.txt");
  writeFileSync(roster, "Early Java\nFirst pair\nSecond pair\nBy hand\nNo-show\n");
  const codes = Object.fromEntries(
    parse(await tournament("create", "--roster", roster, "--games", 1, "--bots", "density")),
  );
  const { tournament: id } = await getEntry(gateway.url, codes["No-show"]);
  const untilOwed = (owed) =>
    vi.waitFor(async () => expect(await getTournament(gateway.url, id)).toMatchObject({ owed }), PATIENCE);

  const pairs = ["First pair", "Second pair"].map((name) =>
    battleship(["run", pythonPair(), "--gateway", gateway.url, "--entry", codes[name], "--json"]),
  );
  const early = playInJava(gateway, codes["Early Java"]);
  const page = await open(`${gateway.url}/#/play`);
  await page.getByLabel("Entry code").fill(codes["By hand"]);
  await page.keyboard.press("Enter");
  await Promise.all(pairs.map((pair) => pair.says(/has not started yet/)));
  await tournament("start");

  await playInBrowser(page, "Early Java");
  await gateway.stop("SIGKILL");
  await gateway.again();
  const byHand = playInBrowser(page);
  const [, [, lateCode]] = parse(await tournament("add", "Late Java"));
  const late = playInJava(gateway, lateCode);

  // Only the matches of the no-show are left, and everyone else waits for them.
  await untilOwed(6);
  const isJavaAndBot = ({ names, winner }) => winner && names.includes("Late Java") && names.includes("density");
  const { match: replayed } = (await matchesOf(gateway, id)).find(isJavaAndBot);
  await tournament("replay", replayed);
  await untilOwed(6);
  await tournament("finish");
  await Promise.all([early, late, byHand]);

  const counted = (await matchesOf(gateway, id)).filter(({ match, winner }) => winner && match !== replayed);
  expect([counted.length, new Set(counted.map(({ names }) => names.toSorted().join())).size]).toEqual([15, 15]);
  const sheet = parse(await tournament("export"), { columns: true, cast: true });
  const names = sheet.map(({ name }) => name);
  const standings = standingsFrom(counted, names);
  expect(sheet).toMatchObject(standings);
  expect((await getTournament(gateway.url, id)).standings).toMatchObject(standings);

  // The kill cost nobody a match, and each player has been told its own place.
  const standingOf = (name) => standings.find((standing) => standing.name === name);
  expect(standings.filter(({ forfeited }) => forfeited > 0)).toEqual([]);
  expect(standingOf("No-show")).toMatchObject({ played: 0, unplayed: 6 });
  await shows(page, new RegExp(`You finished ${standingOf("By hand").place}.. of 7`));
  for (const [index, name] of ["First pair", "Second pair"].entries()) {
    const { code, stdout } = await pairs[index].done;
    expect([code, stdout]).toEqual([0, expect.stringMatching(`${name} is ${standingOf(name).place}.. of 7`)]);
    expect(JSON.parse(stdout.split("\n").at(-2))).toMatchObject({ server: "agrees", client: "understood" });
  }
}, 300_000);
