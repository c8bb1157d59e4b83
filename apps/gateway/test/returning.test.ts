// A TCP player with a key, around the end of its match.
import { once } from "node:events";
import { makePlacement } from "@battleship/tcp/wire";
import { expect, test } from "vitest";
import { FLEET, KEY, rig, SHIPS, turn, useClocks, WATER } from "./rig.ts";

const password = `xyzzy?key=${KEY}`;

/** Ada has one hit to go and the turn, and a stranger waits for the next match. */
async function aboutToWin() {
  const gateway = await rig();
  const ada = await gateway.player("ada", { password });
  const bob = await gateway.seat();
  for (const [index, cell] of SHIPS.slice(0, 16).entries()) {
    ada.move(cell);
    await bob.fire(WATER[index]);
  }
  await ada.until(({ player, row, col }) => player === 2 && row === WATER[15].row && col === WATER[15].col);
  expect(await ada.next()).toEqual(turn(1));
  const stranger = await gateway.seat({ name: "stranger" });
  return { gateway, ada, bob, stranger };
}

async function expectOldMatch(gateway, stranger) {
  const again = await gateway.player("ada", { password });
  const told = await again.until(({ win }) => win);
  expect([told.length, told.at(-1)]).toMatchObject([33, { player: 1, ...SHIPS[16], win: true }]);
  expect((await stranger.state()).phase).toBe("waiting");
}

async function expectNewMatch(gateway, stranger, fleet = FLEET) {
  const again = await gateway.player("ada", { password, fleet });
  expect((await again.next()).tag).toBe("PlayerTurn");
  expect((await stranger.state()).phase).toBe("playing");
}

const DROPS = {
  "closes as it sends the move": ({ ada }) => [ada.move(SHIPS[16]), ada.socket.destroy()],
  "closes while the move is being committed"({ ada, gateway }) {
    gateway.control.commits.subscribe(() => ada.socket.destroy());
    ada.move(SHIPS[16]);
  },
  async "is reset with the result unread"({ ada, gateway, bob }) {
    ada.socket.pause();
    ada.move(SHIPS[16]);
    await gateway.ending(bob.match);
    ada.socket.resetAndDestroy();
  },
  "falls silent": ({ ada }) => [ada.socket.pause(), ada.move(SHIPS[16])],
};

test.each(Object.keys(DROPS))("a winner who %s gets that match when it is back, and only once", async (how) => {
  const scene = await aboutToWin();
  const { gateway, bob, stranger } = scene;
  await DROPS[how](scene);
  await gateway.ending(bob.match);
  await expectOldMatch(gateway, stranger);
  await expectNewMatch(gateway, stranger);
});

test.each(["half a minute", "a crash"])("the result is still there after %s", async (what) => {
  const advance = useClocks();
  const scene = await aboutToWin();
  DROPS["closes as it sends the move"](scene);
  await scene.gateway.ending(scene.bob.match);
  if (what !== "a crash") await advance(30_000);
  await expectOldMatch(what === "a crash" ? await scene.gateway.restart("crash") : scene.gateway, scene.stranger);
});

test("a winner who read its win and closed starts a new match, even with the same fleet", async () => {
  const { gateway, ada, stranger } = await aboutToWin();
  ada.move(SHIPS[16]);
  await ada.until(({ win }) => win);
  await once(ada.socket.destroy(), "close");
  await expectNewMatch(gateway, stranger);
});

test("so does one who missed its win and comes with another fleet", async () => {
  const scene = await aboutToWin();
  DROPS["closes as it sends the move"](scene);
  await scene.gateway.ending(scene.bob.match);
  await expectNewMatch(scene.gateway, scene.stranger, FLEET.with(4, { row: 9, col: 0, vertical: false }));
});

test("the ok to a keyed player waits for its commit", async () => {
  const gateway = await rig();
  const ada = await gateway.hello("ada", { password });
  await ada.next();
  gateway.journal.commit = () => Promise.reject(new Error("no disk"));
  ada.send(makePlacement(FLEET));
  expect(await ada.rest()).toEqual(["closed"]);
});
