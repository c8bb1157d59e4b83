import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "./listen.ts";

test("a busy port 5000 is put down to AirPlay, and no other port is", async () => {
  async function errorAt(wanted) {
    const holder = createServer();
    onTestFinished(() => void holder.close());
    // If something else has the port already, that serves as well.
    const port = await listen(holder, wanted, "127.0.0.1", "").catch(() => wanted);
    return listen(createServer(), port, "127.0.0.1", "").catch(({ message }) => message);
  }
  expect(await errorAt(5000)).toMatch(/another program is using that port .*macOS, AirPlay/);
  expect(await errorAt(0)).toMatch(/another program is using that port\. $/);
});
