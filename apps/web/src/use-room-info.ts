import { getRoom, type RoomInfo } from "@battleship/client";
import { GATEWAY } from "./route.ts";
import { usePolled } from "./use-polled.ts";

const POLL_MS = 10_000;

/** A room's rules and TCP port, which the operator may change at any time. With no room, the public one's. */
export function useRoomInfo(room?: string): RoomInfo | undefined {
  return usePolled(() => getRoom(GATEWAY, room), POLL_MS, room).value;
}

/** The gateway's address as others should type it. */
export function addressToShare(info: RoomInfo | undefined): URL {
  return new URL(info?.outsideUrl ?? GATEWAY);
}
