import { counted } from "@battleship/core";
import { migrateFolder } from "@battleship/gateway/migrate";
import { signalled } from "../exit.ts";
import { say } from "../terminal/text.ts";

export async function runMigrate({
  data,
  database,
}: {
  readonly data: string;
  readonly database: string;
}): Promise<void> {
  const stopped = signalled().then(() => Promise.reject(new Error("stopped before the end, so nothing was copied")));
  const { matches, rooms, tournaments } = await Promise.race([migrateFolder(data, database), stopped]);
  say(
    `Copied ${counted(matches, "match", "matches")}, ${counted(rooms, "room")} and ${counted(tournaments, "tournament")}.`,
  );
  say(`${data} is as it was. Start the gateways with --database, and with --rooms if you have a rooms file.`);
}
