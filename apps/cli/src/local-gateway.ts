import { fileURLToPath } from "node:url";
import { type Gateway, makeTemporaryFolder, startGateway } from "@battleship/gateway";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { pino } from "pino";

/** The build puts the page beside the command's own files. */
export const PAGE_FOLDER = fileURLToPath(new URL("web", import.meta.url));

/** Runs some work beside a gateway of its own, on free ports and temporary data. */
export async function withLocalGateway(work: (gateway: Gateway, url: URL) => Promise<void>): Promise<void> {
  const data = makeTemporaryFolder("battleship-");
  const settings = {
    host: "127.0.0.1",
    tcpPort: 0,
    httpPort: 0,
    data: data.path,
    password: DEFAULT_PASSWORD,
    pageFolder: PAGE_FOLDER,
  };
  const gateway = await startGateway(settings, pino({ level: "silent" }));
  try {
    await work(gateway, new URL(`http://${settings.host}:${gateway.httpPort}/`));
  } finally {
    await gateway.stop();
    data.remove();
  }
}
