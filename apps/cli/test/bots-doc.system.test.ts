import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderOf } from "../../../packages/programs/test/folder.ts";
import { rig } from "../../gateway/test/rig.ts";
import { battleship, need } from "./run.ts";

const DOC = readFileSync(new URL("../../../docs/bots.md", import.meta.url), "utf8");
const example = (language) => new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "ms").exec(DOC)[1];
const python = () => `exec:${need("Python 3", "python3")} bot.py {seed}`;

test("the examples of docs/bots.md beat firing at random, and repeat with a seed", async () => {
  const cwd = folderOf({ "bot.py": example("python"), "own.mjs": example("js") });
  const run = (jobs) =>
    battleship(["arena", python(), "own.mjs", "random", "--games", 20, "--seed", 1, "--jobs", jobs, "--json"], { cwd })
      .done;
  const [once, twice] = [await run(1), await run(2)];
  expect([once.code, twice.stdout]).toEqual([0, once.stdout]);
  const againstRandom = JSON.parse(once.stdout).pairs.filter(({ b }) => b === "random");
  expect(againstRandom.map(({ better }) => better)).toEqual([python(), "own.mjs"]);
});

test("the Python example plays on a gateway, even without its flush", async () => {
  const forgetful = example("python").replace(", flush=True", "");
  expect(forgetful).not.toContain("flush");
  const { tcpPort } = await rig();
  const args = ["bot", "--tcp", tcpPort, "--vs", "random", "--games", 2, "--strategy", python()];
  const { code, stdout, stderr } = await battleship(args, { cwd: folderOf({ "bot.py": forgetful }) }).done;
  expect([code, stdout.match(/after \d+ shots/g).length, stderr]).toEqual([0, 2, ""]);
});
