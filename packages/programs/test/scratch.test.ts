import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Scratch } from "../src/index.ts";
import { fillCommand } from "../src/process/command.ts";
import { folderOf, isRunning } from "./folder.ts";

const NODE = `"${process.execPath}"`;

function scratchOf(folder, copying) {
  const scratch = new Scratch(folder, copying);
  onTestFinished(() => scratch.close());
  return scratch;
}

async function run(source, command = `${NODE} main.cjs`, values = {}) {
  const program = scratchOf(folderOf({ "main.cjs": source })).start(command, values, "");
  await program.exited;
  return program;
}

test.skipIf(process.platform === "win32").each(["{name}", '"{name}"', "'{name}'"])(
  "any text stays one argument in %s",
  async (place) => {
    const name = 'O\'Neil "$(exit 1)" `x` \\ * ; {port}\n🚢';
    const { output } = await run(
      "console.log(JSON.stringify(process.argv.slice(2)))",
      `${NODE} main.cjs \\" -n=${place} {port}`,
      { name, port: 5 },
    );
    expect(JSON.parse(output.stdout)).toEqual(['"', `-n=${name}`, "5"]);
  },
);

test("on Windows a value is quoted, and one that no quoting protects is refused", () => {
  expect(fillCommand("java Player {name}", { name: "Ada & Bob\\" }, "win32")).toBe('java Player "Ada & Bob\\\\"');
  expect(() => fillCommand("java Player {name}", { name: "%PATH%" }, "win32")).toThrow(/cannot pass/);
});

test("no setting of ours reaches a program, and the rest of the environment does", async () => {
  vi.stubEnv("BATTLESHIP_ADMIN_TOKEN", "secret").stubEnv("CLASSPATH", "lib");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { output } = await run(
    "console.log(Object.keys(process.env).filter((name) => /^(BATTLE|CLASSP)/.test(name)).join())",
  );
  expect(output.stdout).toBe("CLASSPATH\n");
});

test("only the end of a flood is kept, and without its colours", async () => {
  const program = await run('process.stdout.write("x".repeat(3e6) + "\\n\\x1b[31mthe end\\x1b[0m\\n")');
  expect(program.output.both.length).toBe(16 * 1024);
  expect(program.lastWords).toMatch(/^Its last output:\nx{1,1500}\nthe end$/);
});

test("an error that is named above a long stack is kept", async () => {
  const program = await run("(function deep(n) { n ? deep(n - 1) : null.board })(9)");
  expect(program.lastLines).toMatch(/^TypeError: .*board.*\n…\n/);
});

// On Windows, Node ends a child together with its parent, so none is left to find.
test.skipIf(process.platform === "win32").each([false, ...(process.platform === "linux" ? [true] : [])])(
  "a child that outlives its program ends with the scratch folder (a daemon: %s)",
  async (detached) => {
    const source = `const child = require("child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: ${detached}, stdio: "inherit" });
      child.unref(); console.log(String(child.pid));`;
    const scratch = scratchOf(folderOf({ "main.cjs": source }));
    const program = scratch.start(`${NODE} main.cjs`);
    await program.exited;
    expect(isRunning(program.output.stdout)).toBe(true);
    await scratch.close();
    await expect.poll(() => isRunning(program.output.stdout), { timeout: 10_000 }).toBe(false);
  },
);

test.skipIf(process.platform === "win32")("no link in a whole copy lets a program write to the original", async () => {
  const outside = folderOf({ "board.txt": "mine" });
  const folder = folderOf({ "data/board.txt": "mine", "node_modules/a.js": "mine" });
  symlinkSync(join(folder, "data"), join(folder, "linked"));
  symlinkSync(join(outside, "board.txt"), join(folder, "own_board.txt"));
  const program = scratchOf(folder, "whole").start(
    "echo x | tee linked/board.txt linked/new own_board.txt node_modules/a.js && cat data/new",
  );
  await program.exited;
  expect(program.output.both).toBe("x\nx\n");
  const originals = [join(outside, "board.txt"), join(folder, "data/board.txt"), join(folder, "node_modules/a.js")];
  expect(originals.map((path) => readFileSync(path, "utf8"))).toEqual(["mine", "mine", "mine"]);
  expect(readdirSync(join(folder, "data"))).toEqual(["board.txt"]);
});

test("a board file that is written into a linked folder leaves the original as it was", () => {
  const [outside, folder] = [folderOf({ "board.txt": "mine", "notes.txt": "kept" }), folderOf({})];
  symlinkSync(outside, join(folder, "boards"), "junction");
  const scratch = scratchOf(folder, "whole");
  scratch.write("boards/board.txt", "fresh");
  const paths = [
    join(outside, "board.txt"),
    ...["board.txt", "notes.txt"].map((name) => join(scratch.folder, "boards", name)),
  ];
  expect(paths.map((path) => readFileSync(path, "utf8"))).toEqual(["mine", "fresh", "kept"]);
});
