// The commands of an instructor and of an operator.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { rig, scratch } from "../../gateway/test/rig.ts";
import { inProcess } from "./in-process.ts";
import { battleship, gatewayProcess } from "./run.ts";

const rowsOf = ({ stdout }) => parse(stdout, { columns: true });
const ROSTER = "\ufeffLab 5;\r\nStudent;ID;Won\r\n  Points Possible;;10\r\nLovelace, Ada;007;x\r\n;;\r\n=1+1;@2;y\r\n";

function fileOf(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** The commands of someone who has this gateway's data folder at hand. */
function instructorAt(gateway) {
  const command = (...args) => inProcess([...args, "--gateway", gateway.url, "--data", gateway.data]);
  const tournament = (...args) => command("tournament", ...args).done;
  return { gateway, command, tournament, admin: (...args) => command("admin", ...args).done };
}

test("from a roster to the grade book, through a kill of the gateway", async () => {
  const { gateway, tournament } = instructorAt(await gatewayProcess());
  const created = await tournament("create", "lab5", "--roster", fileOf("roster.csv", ROSTER), "--bots", "random");
  const [ada, formula] = rowsOf(created);
  expect(created.stderr).toMatch(/line 1, "Lab 5", is not taken.*\n.*line 3, "Points Possible"/);
  expect([ada.name, formula.name, Object.keys(ada)]).toEqual(["Lovelace, Ada", "'=1+1", ["name", "code"]]);
  const bots = [
    inProcess(["bot", "--entry", ada.code, "--gateway", gateway.url, "--pace", 1]),
    inProcess(["bot", "--entry", formula.code, "--tcp", gateway.tcpPort, "--strategy", "random", "--pace", 1]),
  ];
  for (const bot of bots) await bot.says(/owe 4 matches. It has not started yet/);
  expect((await tournament("start", "LAB5")).stdout).toMatch(/lab5 is running/);
  await bots[0].says(/Game 1 of 4/);
  await gateway.stop();
  await bots[1].says(/Waiting for it/);
  await gateway.again();

  const ends = await Promise.all(bots.map(({ done }) => done));
  expect(ends.map(({ code }) => code)).toEqual([0, 0]);
  expect(ends[0].stdout).toMatch(/Game 4 of 4: won.*\n.*Lovelace, Ada.* 1st of 3, with 4 won and 0 lost.\n$/);
  const sheet = rowsOf(await tournament("export", "lab5"));
  expect(sheet[0]).toMatchObject({
    name: "Lovelace, Ada",
    place: "1",
    won: "4",
    unplayed: "0",
    ID: "007",
    "Won (roster)": "x",
  });
  expect(sheet.find(({ name }) => name === "'=1+1")).toMatchObject({ played: "4", forfeited: "0", ID: "'@2" });
  const matches = rowsOf(await tournament("export", "lab5", "--matches")).filter(({ counts }) => counts === "yes");
  expect(matches.filter(({ winner }) => winner === "Lovelace, Ada")).toHaveLength(4);
  const replayed = await tournament("replay", "lab5", `${gateway.url}/#/match/${matches[0].match}?shot=3`);
  expect(replayed.stdout).toBe("lab5 is running: 5 matches played, 1 owed.\n");
});

test("an instructor's slips are named with their mend, and cost nothing", async () => {
  const { gateway, tournament } = instructorAt(await rig({ adminToken: undefined }));
  const roster = fileOf("roster.csv", "Name,Mail\nAda,a@example.org\nBob,b@example.org\n");
  const [first] = rowsOf(await tournament("create", "lab5", "--roster", roster, "--details"));
  const slips = await Promise.all([
    tournament("create", "lab5", "--roster", roster),
    tournament("create", "lab6", "--roster", fileOf("old.csv", Buffer.from("Zoë\n", "latin1"))),
    tournament("create", "lab6", "--roster", fileOf("twice.txt", "Ada\nada\n")),
    tournament("start", "lab6"),
    tournament("add", "lab5", "Grace", "Hopper"),
    battleship(["tournament", "list", "--gateway", gateway.url], { cwd: scratch() }).done,
    inProcess(["tournament", "list", "--gateway", gateway.url, "--admin-token", "wrong"]).done,
  ]);
  const causes = [
    /recode lab5 --all/,
    /not UTF-8.*"CSV UTF-8"/,
    /lines 1 and 2/,
    /the newest are lab5\n/,
    /too many arguments/,
    /--admin-token/,
    /not this gateway.s admin token/,
  ];
  expect(slips).toEqual(causes.map((cause) => ({ code: 1, stdout: "", stderr: expect.stringMatching(cause) })));

  const longer = fileOf("later.csv", `${readFileSync(roster, "utf8")}Cy,c@example.org\n`);
  expect(rowsOf(await tournament("add", "lab5", "--roster", longer)).map(({ name }) => name)).toEqual(["Cy"]);
  const [again] = rowsOf(await tournament("recode", "lab5", "--all", "--details"));
  expect([again.Mail, first.Mail, again.code === first.code]).toEqual(["a@example.org", "a@example.org", false]);
  await tournament("withdraw", "lab5", "bob");
  expect((await tournament("status", "lab5")).stdout).toMatch(/Bob .* withdrawn\n.* Cy .* missing\n/);
  const [absent] = rowsOf(await tournament("export", "lab5"));
  expect(absent).toMatchObject({ name: "Ada", rating: "", rating_low: "", remark: "played no match" });
});

test("the page's address is one that the class can use", async () => {
  const publicUrl = new URL("http://games.example.org/");
  const { tournament } = instructorAt(await rig({ adminToken: undefined, publicUrl }));
  const { stderr } = await tournament("create", "lab5", "--bots", "hunt,random");
  expect(stderr).toContain("its page: http://games.example.org/#/tournament/");
});

test("the operator's commands find the gateway of their data folder, whatever its port", async () => {
  const gateway = await gatewayProcess();
  await gateway.seat({ name: "only here" });
  expect((await inProcess(["admin", "seats", "--data", gateway.data]).done).stdout).toContain("only here");
});

test("the operator looks, acts and drains from the command line", async () => {
  const { gateway, admin, command } = instructorAt(await gatewayProcess());
  const { tcpPort } = JSON.parse((await admin("room", "set", "Lab 3", "--rows", 12, "--tcp-port", 0, "--json")).stdout);
  await gateway.player("evil\u001b[2J", { port: tcpPort });
  const keyless = await gateway.player("bob", { port: tcpPort });
  const listed = (await admin("seats")).stdout;
  expect(listed).toMatch(/evil\\u001b\[2J +Lab 3 +127.0.0.1 +tcp +playing/);
  const [{ id }] = JSON.parse((await admin("status", "--json")).stdout).matches;
  await admin("redact", id, "--player", 1);
  expect((await admin("status")).stdout).toMatch(/Lab 3 +12×10[\s\S]*Player 1 +bob/);
  expect((await admin("token")).stdout).toBe(readFileSync(join(gateway.data, "admin-token"), "utf8"));

  const draining = command("admin", "drain");
  await draining.says(/waiting for 1 match/);
  await admin("end", id, "--winner", 2);
  expect([(await draining.done).code, (await gateway.done).code]).toEqual([0, 0]);
  expect((await keyless.rest()).at(-2).text).toMatch(/bob wins/);
});

test("after a redaction, watch tells the match again without the name, and reports no outage", async () => {
  const { gateway, admin } = instructorAt(await rig({ adminToken: undefined }));
  const rude = await gateway.seat({ name: "RUDE", vs: "hunt" });
  const watching = inProcess(["watch", "--gateway", gateway.url]);
  await watching.says(/RUDE/);
  await admin("redact", rude.match, "--player", 1);
  await rude.leave();
  await watching.says(/hunt wins: Player 1 resigned/);
  expect(watching.output.stdout).not.toMatch(/Reconnecting/);
});
