import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf, isRunning } from "../../../packages/programs/test/folder.ts";
import { unusedPort } from "../../gateway/test/rig.ts";
import { battleship, need, program } from "./run.ts";

const REFEREE = readFileSync(program("Referee.java"), "utf8");
const withChat = (chat) => REFEREE.replace('CHAT = "at once"', `CHAT = "${chat}"`);

async function grade(files, ...flags) {
  const { stdout } = await battleship(["grade", ".", "--json", ...flags], { cwd: folderOf(files) }).done;
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("Java servers are built as they are handed in, and get the lab's tiers", async () => {
  need("a JDK, version 11 or later", "javac");
  const fixed = (source) => source.replace("PORT = 0", `PORT = ${port}`);
  const port = await unusedPort();
  const grades = await grade(
    {
      "a/project/src/lab5/Referee.java": `package lab5;\n${REFEREE.replace("SIZE = 15", "SIZE = Sizes.BOARD")}`,
      "a/project/src/lab5/Rules.java": "package lab5; class Sizes { static final int BOARD = 12; }",
      "a/project/src/lab5/RefereeTest.java": "package lab5; import org.junit.Test; class RefereeTest {}",
      "a/project/src/lab4/Echo.java": "package lab4; class Echo { java.net.ServerSocket door; void main() { oops } }",
      "b/Referee.java": Buffer.from(`// café\n${fixed(withChat("eventually"))}`, "latin1"),
      "c/Referee.java": fixed(withChat("never")),
      "d/Referee.java": REFEREE.replace("isLegal = true;", "isLegal = true"),
      "e/Referee.java": REFEREE.replace("if (afloat.isEmpty()) System", "if (false) System").replace(
        '? "win"',
        '? "nowin"',
      ),
    },
    "--kind",
    "cse132",
  );
  expect(grades.map(({ score, tier, review }) => [score, tier, ...review])).toEqual([
    [18, "relays chat at once"],
    [17, "relays chat eventually"],
    [15, "plays a game"],
    [0, "none", "the build fails"],
    [17, "none"],
  ]);
});

test("a submission that hangs, floods its output and leaves a child is cleared away", async () => {
  const log = join(folderOf({}), "pid");
  const server = `const child = require("child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true });
    require("fs").writeFileSync(${JSON.stringify(log)}, String(child.pid));
    setInterval(() => console.log("x".repeat(9999)), 1);`;
  const [{ score, review }] = await grade({ "a/server.cjs": server }, "--kind", "10x10", "--wait", "2");
  expect([score, review[0]]).toEqual([0, "the server hangs at its start"]);
  expect(isRunning(readFileSync(log, "utf8"))).toBe(false);
});
