import { type ChatLine, type Fleet, packFleet, type Rules } from "@battleship/core";
import {
  type Hello,
  helloParser,
  makeHello,
  makePlacement,
  parseServerMessage,
  parseWelcome,
  placementParser,
  type ServerMessage,
} from "@battleship/tcp/wire";
import { Breach } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { Connection } from "./connection.ts";
import type { TestedServer } from "./tested-server.ts";

export type Tagged<Tag> = Extract<ServerMessage, { tag: Tag }>;

const LAYOUTS = {
  config: '"config", rows (short), columns (short), ship count (byte), then a length (byte) for each ship',
  ok: '"ok"',
  bye: '"bye"',
  PlayerTurn: '"PlayerTurn", player (byte)',
  PlayerFires:
    '"PlayerFires", player (byte), row (short), column (short), "hit" or "miss", "sunk" or "notsunk", "win" or "nowin"',
  broadcast: '"broadcast", the name of the sender (string), the text (string)',
};
export const WELCOME = "the server's name (string), then the role (byte)";
const MAX_CELLS = 4_000_000;
/** A server that has been idle this long is not about to relay anything, even if it polls only once a second. */
const ASLEEP_MS = 1200;
const LOOK_MS = 100;
/** A server that floods us with other messages is read for only this long past the deadline. */
const FLOOD_MS = 1000;

/** The checker as one client of the server under test. */
export class TestClient {
  readonly connection: Connection;
  readonly name: string;
  /** Chat may come at any time, and is set aside here. */
  readonly heard: ChatLine[] = [];
  readonly #early: ServerMessage[] = [];

  constructor(connection: Connection, name: string) {
    this.connection = connection;
    this.name = name;
  }

  static async connect(
    target: TestedServer,
    options: CheckOptions,
    hello: Partial<Hello> & { name: string },
  ): Promise<TestClient> {
    const client = new TestClient(new Connection(await target.connect(), options.timeoutMs, target.copy), hello.name);
    client.connection.send(helloParser(), makeHello({ password: options.password, role: "player", ...hello }));
    return client;
  }

  /** Gives the role. */
  async welcome(): Promise<number> {
    const welcome = await this.connection.take(parseWelcome, WELCOME);
    if (welcome.tag === "welcome") return welcome.role;
    throw new Breach(
      await this.connection.against("a right hello was turned away", WELCOME, "another password: see --password"),
    );
  }

  async config(): Promise<Rules> {
    const { rules } = await this.expect("config");
    if (rules.rows % 256 === 0 && rules.cols % 256 === 0) {
      const problem = `the board is ${rules.rows}×${rules.cols}`;
      throw new Breach(
        await this.connection.against(problem, LAYOUTS.config, "little-endian shorts: the high byte comes first"),
      );
    }
    if (rules.rows * rules.cols > MAX_CELLS)
      throw new Error(`a board of ${rules.rows}×${rules.cols} is too large to check`);
    if (!packFleet(rules))
      throw new Breach(await this.connection.against("the ships do not fit on the board", LAYOUTS.config));
    return rules;
  }

  place(fleet: Fleet): void {
    this.connection.send(placementParser(fleet.length), makePlacement(fleet));
  }

  /** Chat is set aside, and so is any message with the tag `unjudged`. A wrong message is kept for the next call. */
  async expect<Tag extends ServerMessage["tag"]>(
    tag: Tag,
    cause?: string,
    unjudged?: ServerMessage["tag"],
  ): Promise<Tagged<Tag>> {
    const deadline = this.connection.deadline();
    const next = async (): Promise<ServerMessage> =>
      this.#early.shift() ?? this.connection.take(parseServerMessage, LAYOUTS[tag], deadline);
    let message = await next();
    while ((message.tag === "broadcast" || message.tag === unjudged) && Date.now() < deadline) {
      if (message.tag === "broadcast") this.heard.push(message);
      message = await next();
    }
    if (message.tag === tag) return message as Tagged<Tag>;
    this.#early.unshift(message);
    throw new Breach(
      await this.connection.against(`${this.name} got "${message.tag}" in place of "${tag}"`, LAYOUTS[tag], cause),
    );
  }

  /** Whether only whole messages have come, so that the match can go on although an expected one is missing. */
  get isInStep(): boolean {
    return this.#early.length > 0 || this.connection.isQuiet;
  }

  /** Waits for a chat line until the time limit, or until the server has been seen asleep for long enough. */
  async awaitChat(mark: string): Promise<"heard" | "never" | "late"> {
    const deadline = this.connection.deadline();
    for (let slept = 0; Date.now() < deadline; slept += this.connection.isAsleep ? LOOK_MS : 0) {
      if (await this.hear(mark, this.connection.deadline(LOOK_MS))) return "heard";
      if (slept + LOOK_MS >= ASLEEP_MS || this.connection.isEnded) return "never";
    }
    return "late";
  }

  /** Waits for a chat line that contains the mark. Other messages are kept for `expect`. */
  async hear(mark: string, deadline: number): Promise<ChatLine | undefined> {
    while (true) {
      const line = this.heard.find(({ text }) => text.includes(mark));
      const message = line ? undefined : await this.connection.poll(parseServerMessage, LAYOUTS.broadcast, deadline);
      if (!message || Date.now() > deadline + FLOOD_MS) return line;
      if (message.tag === "broadcast") this.heard.push(message);
      else this.#early.push(message);
    }
  }
}
