import { once } from "node:events";
import { connect } from "node:net";
import { accept, type ChatLine, type Fleet, packFleet, type Rules, refuse } from "@battleship/core";
import { causeOf } from "@battleship/sockets";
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
import type { Target } from "../target.ts";
import { Line } from "./line.ts";

type Tagged<Tag> = Extract<ServerMessage, { tag: Tag }>;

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

/** The checker as one client of the server under test. */
export class Visitor {
  readonly line: Line;
  readonly name: string;
  /** Chat may come at any time, and is set aside here. */
  readonly heard: ChatLine[] = [];
  readonly #early: ServerMessage[] = [];

  constructor(line: Line, name: string) {
    this.line = line;
    this.name = name;
  }

  static async arrive(
    target: Target,
    options: CheckOptions,
    hello: Partial<Hello> & { name: string },
  ): Promise<Visitor> {
    const socket = await target.reach((endpoint) => {
      const attempt = connect({ ...endpoint, noDelay: true });
      const signal = AbortSignal.timeout(options.timeoutMs);
      return once(attempt, "connect", { signal }).then(
        () => accept(attempt),
        (error) =>
          refuse("unreachable", attempt.destroy() && signal.aborted ? "the connection timed out" : causeOf(error)),
      );
    });
    const visitor = new Visitor(new Line(socket, options.timeoutMs), hello.name);
    visitor.line.send(helloParser(), makeHello({ password: options.password, role: "player", ...hello }));
    return visitor;
  }

  /** Gives the role. */
  async welcome(): Promise<number> {
    const welcome = await this.line.take(parseWelcome, WELCOME);
    if (welcome.tag === "welcome") return welcome.role;
    throw new Breach(
      await this.line.against("a right hello was turned away", WELCOME, "another password: see --password"),
    );
  }

  async config(): Promise<Rules> {
    const { rules } = await this.expect("config");
    if (rules.rows % 256 === 0 && rules.cols % 256 === 0) {
      const problem = `the board is ${rules.rows}×${rules.cols}`;
      throw new Breach(
        await this.line.against(problem, LAYOUTS.config, "little-endian shorts: the high byte comes first"),
      );
    }
    if (rules.rows * rules.cols > MAX_CELLS)
      throw new Error(`a board of ${rules.rows}×${rules.cols} is too large to check`);
    if (!packFleet(rules))
      throw new Breach(await this.line.against("the ships do not fit on the board", LAYOUTS.config));
    return rules;
  }

  place(fleet: Fleet): void {
    this.line.send(placementParser(fleet.length), makePlacement(fleet));
  }

  async expect<Tag extends ServerMessage["tag"]>(tag: Tag, cause?: string): Promise<Tagged<Tag>> {
    const deadline = this.line.deadline();
    let message = this.#early.shift() ?? (await this.line.take(parseServerMessage, LAYOUTS[tag], deadline));
    while (message.tag === "broadcast" && Date.now() < deadline) {
      this.heard.push(message);
      message = await this.line.take(parseServerMessage, LAYOUTS[tag], deadline);
    }
    if (message.tag === tag) return message as Tagged<Tag>;
    throw new Breach(
      await this.line.against(`${this.name} got "${message.tag}" in place of "${tag}"`, LAYOUTS[tag], cause),
    );
  }

  /** Waits for a chat line that begins with the mark, keeping other messages for `expect`. */
  async hear(mark: string, deadline: number): Promise<ChatLine | undefined> {
    while (true) {
      const line = this.heard.find(({ text }) => text.includes(mark));
      const message = line ? undefined : await this.line.poll(parseServerMessage, LAYOUTS.broadcast, deadline);
      if (!message || Date.now() > deadline + 1000) return line;
      if (message.tag === "broadcast") this.heard.push(message);
      else this.#early.push(message);
    }
  }
}
