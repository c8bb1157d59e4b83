import { openHttpSession } from "./http.ts";
import type { Session, Venue } from "./session.ts";
import { openTcpSession } from "./tcp.ts";

export async function openSession(venue: Venue): Promise<Session> {
  return venue.tcp ? openTcpSession(venue.tcp, venue) : openHttpSession(venue);
}
