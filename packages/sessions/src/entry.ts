import { type EntryState, getEntry } from "@battleship/client";
import { GATEWAY_NAME } from "@battleship/core";
import { connectTcp } from "@battleship/tcp/client";
import { firstValueFrom } from "rxjs";
import { TurnedAway, type Venue } from "./session.ts";
import { passwordFor } from "./tcp.ts";

const NO_ANSWER = "the gateway closed the connection before it answered";

/** Asks for an entrant's standing and the matches that it still owes, over HTTP or over TCP as the venue says. */
export async function askEntry(venue: Venue, code: string): Promise<EntryState> {
  if (!venue.tcp) return getEntry(venue.gateway, code);
  const hello = { name: code, password: passwordFor(venue, { ask: "entry" }), role: "observer" } as const;
  const client = await connectTcp(venue.tcp, hello);
  if (!client.ok && client.code === "closed") throw new Error(NO_ANSWER);
  if (!client.ok)
    throw new TurnedAway("the server turned the entry code down. Check the code, the password and the address.");
  const { welcome, messages, close } = client.value;
  try {
    if (welcome.server !== GATEWAY_NAME) throw new TurnedAway("that server is not a gateway, so it has no tournaments");
    const answer = await firstValueFrom(messages, { defaultValue: undefined });
    if (answer?.tag === "broadcast") return JSON.parse(answer.text);
    throw new Error(NO_ANSWER);
  } finally {
    close();
  }
}
