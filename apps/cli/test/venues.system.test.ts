import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startReferee } from "../../../packages/check/test/referee.ts";
import { folderOf, isRunning, pairFolder } from "../../../packages/programs/test/folder.ts";
import { boardOf, FLEET, SHIPS, scratch, studentServer, unusedPort } from "../../gateway/test/rig.ts";
import { BATTLESHIP, battleship, gatewayProcess, need, program, start } from "./run.ts";

const BOTH_RIGHT = { server: "agrees", client: "understood" };
const DECIDED = { result: expect.stringMatching(/^(won|lost)$/) };

function folderWith(...names) {
  const folder = folderOf({ "own_board.txt": boardOf(FLEET) });
  for (const name of names) copyFileSync(program(name), join(folder, name));
  return folder;
}

function pythonPair() {
  need("Python 3", "python3");
  return folderWith("server.py", "client.py");
}

async function reportOf(running) {
  const { code, stdout, stderr } = await running.done;
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

test("a Python pair and a Java client, each run from its folder, meet on a gateway", async () => {
  need("a JDK, version 11 or later", "javac");
  const [gateway, java] = [await gatewayProcess(), folderWith("Player.java")];
  writeFileSync(
    join(java, "battleship.json"),
    '{ build: "javac Player.java", tcpClient: "java Player {host} {port}" }',
  );
  const flags = ["--gateway", gateway.url, "--room", "lab", "--json"];
  const [ours, theirs] = await Promise.all(
    [pythonPair(), java].map((folder) => reportOf(battleship(["run", folder, ...flags]))),
  );
  expect([ours, theirs]).toMatchObject([BOTH_RIGHT, { server: null, client: "understood" }]);
  expect([ours.games[0].result, theirs.games[0].result].sort()).toEqual(["lost", "won"]);
  expect(await gateway.ending(ours.games[0].match)).toMatchObject({ reason: "sunk" });
  expect(existsSync(join(java, "Player.class"))).toBe(false);
});

test("a Python pair plays on a CSE 132 server that welcomes nobody until it has two players", async () => {
  const port = await startReferee({ waitsForBoth: true, turnAfterWin: true, againAfterHit: true });
  const running = battleship(["run", pythonPair(), "--tcp", port, "--json"]);
  await running.says(/no welcome yet/);
  battleship(["bot", "--tcp", port]);
  expect(await reportOf(running)).toMatchObject({ ...BOTH_RIGHT, games: [DECIDED] });
});

test("a Python pair plays a bot where there is no gateway", async () => {
  const env = { ...process.env, BATTLESHIP_GATEWAY: `127.0.0.1:${await unusedPort()}` };
  expect(await reportOf(battleship(["run", "--json"], { cwd: pythonPair(), env }))).toMatchObject({
    ...BOTH_RIGHT,
    games: [DECIDED],
  });
});

/** HTTPS in front of a gateway, on a Unix socket, which is the one thing that crosses into a network namespace. */
async function nginxBefore({ url }) {
  const home = scratch();
  const [socket, cert, key] = ["https.sock", "cert.pem", "key.pem"].map((name) => join(home, name));
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"];
  const made = start(need("OpenSSL", "openssl"), [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-keyout",
    key,
    "-out",
    cert,
    ...subject,
  ]);
  expect((await made.done).code).toBe(0);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${home}/${kind};`,
  );
  writeFileSync(
    join(home, "nginx.conf"),
    `daemon off; master_process off; pid ${home}/pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      map $http_upgrade $connection_upgrade { default upgrade; "" close; }
      server {
        listen unix:${socket} ssl; ssl_certificate ${cert}; ssl_certificate_key ${key};
        location / {
          proxy_pass ${url}; proxy_http_version 1.1; proxy_buffering off;
          proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For 192.0.2.7;
          proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $connection_upgrade;
        }
      }
    }`,
  );
  start(need("nginx", "nginx", "/usr/sbin/nginx"), ["-e", "stderr", "-c", join(home, "nginx.conf")]);
  await expect.poll(() => existsSync(join(home, "pid")), { timeout: 30_000 }).toBe(true);

  /** Runs a shell script where loopback is the only interface, so that nothing outside can connect. */
  return (script, cwd) => {
    const inside = `${need("iproute2", "ip", "/usr/sbin/ip")} link set lo up && exec "$@"`;
    const forward = [process.execPath, program("forward.mjs"), 8443, socket, "sh", "-c", script];
    const env = {
      ...process.env,
      NODE_EXTRA_CA_CERTS: cert,
      NODE: process.execPath,
      BATTLESHIP,
      BATTLESHIP_GATEWAY: "https://127.0.0.1:8443",
    };
    // A process namespace of its own ends all that the script starts.
    const alone = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
    return start(need("util-linux", "unshare"), [...alone, "sh", "-c", inside, "sh", ...forward], { cwd, env });
  };
}

test("run and join play through an HTTPS proxy, from a machine that accepts no connections", async () => {
  const gateway = await gatewayProcess({ flags: ["--trust-proxy"] });
  const isolated = await nginxBefore(gateway);
  const running = isolated('"$NODE" "$BATTLESHIP" run --gateway "$BATTLESHIP_GATEWAY" --vs hunt --json', pythonPair());
  const report = await reportOf(running);
  expect(report).toMatchObject(BOTH_RIGHT);
  expect(await gateway.ending(report.games[0].match)).toMatchObject({ reason: "sunk" });

  const rival = await gateway.seat();
  const joined = isolated(
    `exec 3<&0
    python3 server.py 5000 own_board.txt &
    (read go; python3 client.py 127.0.0.1 6000 ${SHIPS.map(({ row, col }) => `${col} ${row}`).join(" ")}) <&3 &
    "$NODE" "$BATTLESHIP" join --board own_board.txt --server 5000 --listen 6000 </dev/null`,
    pythonPair(),
  );
  await joined.says(/Your boards.*https:\/\/127.0.0.1:8443\/seats\//);
  joined.child.stdin.write("go\n");
  for (const cell of SHIPS) await rival.fire(cell);
  expect(await joined.done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/200 hit=1&sink=S.*You lose.*hits and misses: 17 right\.\n/s),
  });
});

test.each(["bot --pace 1000", "play", "join", "run --manual"])(
  "%s tidies up when its terminal closes",
  async (command) => {
    const [gateway, TMPDIR, { folder, logged }] = [await gatewayProcess(), scratch(), pairFolder()];
    const home = scratch();
    const tmux = (...args) =>
      spawnSync(need("tmux", "tmux"), ["-f", "/dev/null", "-S", join(home, "tmux"), ...args], {
        env: { ...process.env, TMPDIR },
        encoding: "utf8",
      }).stdout;
    onTestFinished(() => void tmux("kill-server"));
    const rival = await gateway.player("rival");
    const pid = tmux(
      "new-session",
      "-d",
      "-P",
      "-F",
      "#{pane_pid}",
      "-c",
      folder,
      process.execPath,
      BATTLESHIP,
      ...command.split(" "),
      "--gateway",
      gateway.url,
    );
    tmux("send-keys", "Enter");
    await rival.until(({ tag }) => tag === "PlayerTurn");
    tmux("kill-pane");
    expect((await rival.rest()).at(-2).text).toMatch(/resigned/);
    await expect.poll(() => [pid, ...logged("server")].filter(isRunning), { timeout: 30_000 }).toEqual([]);
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);

test("a port that never answers is not waited for in silence", async () => {
  const { port } = await studentServer(() => null);
  const [joining, watching] = [
    battleship(["join", "--gateway", `127.0.0.1:${port}`]),
    battleship(["watch", "--tcp", `127.0.0.1:${port}`]),
  ];
  await watching.says(/no welcome yet/);
  expect(await joining.done).toMatchObject({ code: 2, stderr: expect.stringMatching(/does not answer HTTP/) });
  expect((await watching.stop("SIGTERM")).code).toBe(0);
});
