import { messageOf } from "@battleship/core";
import type { HubControl, Journal } from "@battleship/hub";
import { openStore } from "@battleship/store";
import { type AdminToken, keepTokenInFile } from "./admin-token.ts";
import type { Sharing } from "./cluster/sharing.ts";
import type { Settings } from "./settings.ts";

/** Where a gateway keeps its journal and its admin token: in its own data folder, or in a database that others share. */
export interface GatewayStorage {
  readonly journal: Journal;
  readonly adminToken: AdminToken;
  /** Only a shared database has this. Call it once, with the hub that uses the journal, to join the other gateways. */
  share?(control: HubControl): Promise<Sharing>;
  /** Turns the error of a failed commit into one that tells the operator what to do. */
  explain(commitError: unknown): Error;
  /** Runs after the last commit of a clean stop. */
  tidy(): Promise<void>;
  close(): void;
}

export function openDataFolder({ data, adminToken }: Settings): GatewayStorage {
  const { journal, close } = openStore(data);
  try {
    const mend =
      "Nothing unsaved was answered. If its disk is full or failing, mend that. Then start the gateway again.";
    return {
      journal,
      adminToken: keepTokenInFile(data, adminToken),
      explain: (error) => new Error(`the journal in ${data} could not be written (${messageOf(error)}). ${mend}`),
      tidy: async () => journal.compact(),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
