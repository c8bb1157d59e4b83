import type { PortRange } from "@battleship/http";
import type { Limits } from "@battleship/hub";
import type { SiteOptions } from "@battleship/sockets";
import type { RoomSetting } from "./rooms-file.ts";

export interface Settings extends SiteOptions {
  readonly host: string;
  /** Port 0 picks a free one. */
  readonly tcpPort: number;
  readonly httpPort: number;
  readonly data: string;
  readonly password: string;
  /** Without one, a token is made once and kept in the data folder. */
  readonly adminToken?: string | undefined;
  readonly rooms?: readonly RoomSetting[] | undefined;
  readonly seatPorts?: PortRange | undefined;
  /** Without it, finished matches are kept for ever. */
  readonly retainDays?: number | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** The built web page. */
  readonly pageFolder?: string | undefined;
}
