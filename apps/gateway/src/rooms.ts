import type { Server } from "node:net";
import { accept, messageOf, type Refusal, type Result, refuse } from "@battleship/core";
import type { HttpContext } from "@battleship/http";
import type { HubControl, RoomRecord } from "@battleship/hub";
import { listen } from "@battleship/sockets";
import pLimit from "p-limit";

const NO_ROOM_PORTS = refuse(
  "bad-request",
  "a port that is opened now would be on one gateway alone; put the room in every gateway's rooms file, or name it in the password",
);

/** The rooms that have settings of their own, and their TCP ports. The operator can change them while the gateway runs. */
export class Rooms {
  readonly #control: HubControl;
  readonly #host: string;
  readonly #makeServer: (room: string) => Server;
  readonly #isShared: boolean;
  readonly #isOwnPort: (port: number) => boolean;
  readonly #listeners = new Map<string, { readonly server: Server; readonly port: number }>();
  /** Changes run one at a time, because a second change must not begin while the first is still opening its port. */
  readonly #oneAtATime = pLimit(1);

  constructor(control: HubControl, { host, isShared, network }: HttpContext, makeServer: (room: string) => Server) {
    this.#isShared = isShared;
    this.#isOwnPort = (port) => network.connections.isOwnPort(port);
    this.#control = control;
    this.#host = host;
    this.#makeServer = makeServer;
  }

  get ports(): Map<string, number> {
    return new Map([...this.#listeners].map(([name, { port }]) => [name, port]));
  }

  /** The rooms of the rooms file and those that the operator made, each with the port that is really open for it. */
  async all(): Promise<(RoomRecord & { readonly isInFile: boolean })[]> {
    const { fixed } = this.#control.roomSpecs;
    return [...fixed, ...(await this.#control.roomSpecs.readMade())].map((room) => ({
      ...room,
      tcpPort: this.portOf(room.name),
      isInFile: fixed.includes(room),
    }));
  }

  serverOf(room: string): Server | undefined {
    return this.#listeners.get(room)?.server;
  }

  portOf(room: string): number | undefined {
    return this.#listeners.get(room)?.port;
  }

  /**
   * It fails if a port of the rooms file cannot be opened. For a room that the operator made it only warns, because the
   * gateway must be running before the operator can change that room.
   */
  async openPorts(): Promise<void> {
    const { roomSpecs, hub } = this.#control;
    for (const room of roomSpecs.fixed) await this.#movePort(room.name, room.tcpPort, "Change it in the rooms file.");
    for (const { name, tcpPort } of await roomSpecs.readMade()) {
      if (tcpPort === undefined) continue;
      const warn = (cause: string): void => hub.log.warn({ room: name }, cause);
      const mend = "Change it with battleship admin room set.";
      if (this.#isShared) warn(`its port stays shut: ${NO_ROOM_PORTS.message}`);
      else await this.#movePort(name, tcpPort, mend).catch((error) => warn(messageOf(error)));
    }
  }

  set(room: RoomRecord): Promise<Result<RoomRecord, "bad-request" | "conflict" | "no-owner">> {
    const { roomSpecs } = this.#control;
    return this.#oneAtATime(async () => {
      if (this.#isShared && room.tcpPort !== undefined) return NO_ROOM_PORTS;
      const refusal = roomSpecs.checkChange(room.name) ?? (await this.#tryPort(room));
      if (refusal) return refusal;
      // A port that the system picked is kept, so that it is the same after a restart.
      const kept = { ...room, tcpPort: this.portOf(room.name) };
      return (await roomSpecs.change(room.name, kept)) ?? accept(kept);
    });
  }

  remove(name: string): Promise<Refusal<"conflict" | "not-found" | "no-owner"> | undefined> {
    const { roomSpecs } = this.#control;
    return this.#oneAtATime(async () => {
      const isMade = (await roomSpecs.readMade()).some((room) => room.name === name);
      if (!isMade) return roomSpecs.checkChange(name) ?? refuse("not-found", "no room of that name has been set");
      await this.#movePort(name, undefined, "");
      return roomSpecs.change(name, undefined);
    });
  }

  #tryPort({ name, tcpPort }: RoomRecord): Promise<Refusal<"conflict"> | undefined> {
    return this.#movePort(name, tcpPort, "Choose another.").then(
      () => undefined,
      (error) => refuse("conflict", messageOf(error)),
    );
  }

  /** The old port closes only once the new one is open. Those who are connected stay connected. */
  async #movePort(room: string, wanted: number | undefined, mend: string): Promise<void> {
    const old = this.#listeners.get(room);
    if (old && (wanted === 0 || wanted === old.port)) return;
    if (wanted === undefined) {
      this.#listeners.delete(room);
    } else {
      if (this.#isOwnPort(wanted))
        throw new Error(`the gateway already uses port ${wanted} for something else. ${mend}`);
      const server = this.#makeServer(room);
      const port = await listen(server, wanted, this.#host, mend).catch((error) => {
        server.close();
        throw error;
      });
      this.#listeners.set(room, { server, port });
    }
    old?.server.close();
  }
}
