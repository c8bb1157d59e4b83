import type { PortRange } from "@battleship/http";
import type { Limits, RoomRecord } from "@battleship/hub";
import type { Endpoint, SiteOptions } from "@battleship/sockets";

export interface Settings extends SiteOptions {
  readonly host: string;
  /** Where the HTTP port listens, if not on `host`. */
  readonly httpHost?: string | undefined;
  /** Port 0 picks a free one. */
  readonly tcpPort: number;
  readonly httpPort: number;
  readonly data: string;
  /** With this it is one of several gateways that share the database at `url`. The others reach it at `advertised`. */
  readonly site?: { readonly url: string; readonly advertised: Endpoint } | undefined;
  readonly password: string;
  /** Without one, a token is made once and kept in the data folder. */
  readonly adminToken?: string | undefined;
  readonly rooms?: readonly RoomRecord[] | undefined;
  readonly seatPorts?: PortRange | undefined;
  /** Without it, finished matches are kept for ever. */
  readonly retainDays?: number | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** The built web page. */
  readonly pageFolder?: string | undefined;
}
