import { type ChatLine, type Refusal, refuse } from "@battleship/core";
import type { Allowances, ObserverAllowances } from "./chat-allowance.ts";
import type { ChatRefusal, GuestRequest, Occupant } from "./contract.ts";
import type { Services } from "./services.ts";

/** Where chat is heard: a lobby or a table. */
export interface Venue {
  readonly isClosed?: boolean;
  observerAllowances: ObserverAllowances | undefined;
  announce(line: ChatLine): void;
}

const NOBODY: Occupant = {};
export const CHAT_CLOSED = refuse("ended", "the match is over and its chat has closed");

/** What observers and players have in common: a name, an adapter, and the right to chat where they are. */
export abstract class RoomGuest<Host extends Services = Services> {
  name: string;
  readonly address: string | undefined;
  occupant: Occupant = NOBODY;
  protected readonly host: Host;

  constructor(host: Host, { name, address }: GuestRequest) {
    this.host = host;
    this.name = name;
    this.address = address;
  }

  async say(text: string): Promise<Refusal<ChatRefusal> | undefined> {
    const { venue, host } = this;
    if (!venue || venue.isClosed) return CHAT_CLOSED;
    const line = { from: this.name, text };
    const refusal = host.quotas.spendOnChat(this.address, line, this.allowancesAt(venue));
    if (refusal) return refusal;
    venue.announce(line);
    return host.commits.whenDurable(undefined);
  }

  tell(line: ChatLine): void {
    this.notify((occupant) => occupant.overheard?.([line]));
  }

  /** Where this guest's chat is heard just now, if anywhere. */
  protected abstract get venue(): Venue | undefined;

  protected abstract allowancesAt(venue: Venue): Allowances;

  /** The only way in which a guest's adapter is called. A seat that has changed hands meanwhile is told nothing. */
  protected notify(call: (occupant: Occupant) => void): void {
    const { occupant } = this;
    this.host.commits.afterCommit(() => occupant === this.occupant && call(occupant));
  }
}
