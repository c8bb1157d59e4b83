import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { boardOf, FLEET, rig, scratch, studentServer, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { inProcess } from "./in-process.ts";
import { BATTLESHIP, battleship } from "./run.ts";

const SELF = `"${process.execPath}" "${BATTLESHIP}"`;
const ALL_PASS = /The program conforms. \d+ passed, 0 failed, 0 with a note, 0 not run/;

function home() {
  const cwd = scratch();
  writeFileSync(join(cwd, "fleet.txt"), boardOf(FLEET));
  return { cwd, check: (...args) => battleship(["check", ...args], { cwd }).done };
}

test.each([
  ["http-server", "server {port} {board}"],
  ["http-client", "client"],
  ["tcp-client", "bot --tcp {host}:{port}"],
  ["tcp-server", "gateway --tcp-port {port} --http-port 0"],
])("our own %s passes under --run, and the user's files stay as they were", async (kind, command) => {
  const { cwd, check } = home();
  expect(await check(kind, await unusedPort(), "--board", "fleet.txt", "--run", `${SELF} ${command}`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(ALL_PASS),
  });
  expect(readFileSync(join(cwd, "fleet.txt"), "utf8")).toBe(boardOf(FLEET));
});

test("a running gateway passes by both protocols", async () => {
  const gateway = await rig();
  expect((await home().check("tcp-server", gateway.tcpPort)).stdout).toMatch(ALL_PASS);
  const [{ port }, rival] = [await gateway.seat({ room: "r", port: true }), await gateway.seat({ room: "r" })];
  const checked = home().check("http-server", port, "--board", "fleet.txt");
  for (const cell of WATER) if ((await rival.fire(cell)).status !== 200) break;
  // A seat port is on loopback, keeps no file of ours, and shows no fleet.
  expect((await checked).stdout).toMatch(/The program conforms. \d+ passed, 0 failed, \d with a note, 0 not run/);
});

test("a failure is exit status 1, with JSON and JUnit for graders", async () => {
  const { cwd, check } = home();
  const { port } = await studentServer(() => "HTTP/1.0 200 hit=0\r\n\r\n<\u0001&");
  const { code, stdout } = await check(
    "http-server",
    port,
    "--board",
    "fleet.txt",
    "--only",
    "miss,reply-format",
    "--json",
    "--junit",
    "out.xml",
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    {
      outcome: "breaks",
      cases: [
        { name: "reply-format", status: "fail" },
        { name: "miss", status: "pass" },
      ],
    },
  ]);
  expect(readFileSync(join(cwd, "out.xml"), "utf8")).toMatch(/tests="2" failures="1".*<failure .*&#60;\ufffd&#38;/s);
});

test("what cannot be checked is exit status 2", async () => {
  const { check } = home();
  const port = await unusedPort();
  for (const [args, cause] of [
    [["tcp-server", port], /nothing is listening/],
    [["http-server", port], /needs --board/],
    [["tcp-server", port, "--run", "echo no such class; exit 1"], /no such class/],
    [["tcp-client", port, "--wait", 0.1], /no client connected/],
    [["http-client"], /this folder has no http-client/],
    [["tcp-server", port, "--only", "nope"], /no case nope/],
    [["udp-server", port], /tcp-server/],
  ]) {
    const { code, stdout, stderr } = await check(...args);
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(cause)]);
  }
});

test.each(["http-server", "tcp-server", "http-client", "tcp-client"])(
  "docs/checking.md has every case of %s",
  async (kind) => {
    const page = readFileSync(new URL("../../../docs/checking.md", import.meta.url), "utf8");
    const cases = JSON.parse((await inProcess(["check", kind, "--list", "--json"]).done).stdout);
    expect(
      cases.filter(({ name, requirement }) => !page.includes(`\`${name}\``) || !page.includes(requirement)),
    ).toEqual([]);
  },
);
