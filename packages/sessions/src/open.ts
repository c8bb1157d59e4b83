import { openHttpSession } from "./http.ts";
import type { RemoteBoard, Session, Venue } from "./session.ts";
import { openTcpSession } from "./tcp.ts";

/** Only a gateway can call a remote board. */
export async function openSession(venue: Venue, remoteBoard?: RemoteBoard): Promise<Session> {
  return venue.tcp ? openTcpSession(venue.tcp, venue) : openHttpSession(venue, remoteBoard);
}
