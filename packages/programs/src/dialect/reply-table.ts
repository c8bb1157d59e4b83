import { CLASSIC_SHIPS, type Outcome } from "@battleship/core";
import { generalize, isAnswer, type Replies, readUsually, type Sample } from "./replies.ts";
import { spellSink } from "./sink-spelling.ts";

/** Reads one server's replies. It gives nothing for one that it cannot read. */
export type ReplyReader = (sample: Omit<Sample, "truth">) => Outcome | undefined;

export function isSameHit(a: Outcome, b: Outcome): boolean {
  return (a.result === "miss") === (b.result === "miss");
}

/** A server may leave a sunk ship unnamed. */
export function isSameSink(said: Outcome, truth: Outcome): boolean {
  return said.result === truth.result && (said.ship ?? truth.ship) === truth.ship;
}

export function readsRight(read: ReplyReader, sample: Sample): boolean {
  const said = read(sample);
  if (said) return isSameHit(said, sample.truth);
  // The last hit often gets a reply of its own, such as "You win", which no earlier shot could have taught us.
  return sample.before.hitsLeft === 1 && sample.truth.result !== "miss" && isAnswer(sample.text, sample.truth);
}

/**
 * Builds a reader for the server that gave these replies. If the gateway's own reader gets a reply's hit or miss
 * right, its reading is kept, because that also reveals a sink that the server claimed wrongly. Any other reply is
 * taken to mean what really happened to the shots that got it.
 */
export function readerOf(samples: readonly Sample[]): ReplyReader {
  const table = new Map<string, Outcome | "either">();
  for (const sample of samples.filter(({ text, truth }) => isAnswer(text, truth))) {
    const key = generalize(sample.text, sample.cell);
    const usual = readUsually(sample);
    const isLast = sample.before.hitsLeft === 1;
    const meant =
      usual && isSameHit(usual, sample.truth) ? usual : isLast ? ({ result: "sunk" } as const) : sample.truth;
    table.set(key, commonTo(table.get(key) ?? meant, meant));
  }
  return (sample) => {
    const known = table.get(generalize(sample.text, sample.cell));
    return known && known !== "either" ? known : readUsually(sample);
  };
}

/** What a reply still tells us, when the server gave it for both of these outcomes. */
function commonTo(a: Outcome | "either", b: Outcome): Outcome | "either" {
  if (a === "either" || !isSameHit(a, b)) return "either";
  if (a.result !== b.result) return { result: "hit" };
  return a.ship === b.ship ? a : { result: a.result };
}

/** The replies to pass on to the server's own client: for each result, the first that says nothing false. */
export function repliesAmong(samples: readonly Sample[]): Replies | undefined {
  const answers = samples.filter(({ text, truth }) => isAnswer(text, truth));
  const isLast = ({ before, truth }: Sample): boolean => before.hitsLeft === 1 && truth.result !== "miss";
  const bytesOf = ({ text, cell }: Sample): string => generalize(text, cell);

  function replyTo(truth: Outcome): string | undefined {
    const fitting = answers.filter((sample) => !isLast(sample) && isSameSink(sample.truth, truth));
    const isTrue = (sample: Sample): boolean => isSameSink(readUsually(sample) ?? truth, truth);
    const chosen = fitting.find(isTrue) ?? (truth.result === "sunk" ? undefined : fitting[0]);
    return chosen && bytesOf(chosen);
  }

  const [miss, hit] = [replyTo({ result: "miss" }), replyTo({ result: "hit" })];
  const sinks = withMissingSinks(CLASSIC_SHIPS.map((_, ship) => replyTo({ result: "sunk", ship })));
  // The two trial games end on different ships, so if their last replies are equal, that reply names no ship.
  const [last, again] = answers.filter(isLast).map(bytesOf);
  return miss && hit ? { miss, hit, sinks, last: last === again && last !== hit ? last : undefined } : undefined;
}

/** If two sinks differ only in the ship's letter, a sink that the server never reported is spelled the same way. */
function withMissingSinks(sinks: readonly (string | undefined)[]): (string | undefined)[] {
  const [, second] = CLASSIC_SHIPS.filter((_, ship) => sinks[ship]);
  const isRegular = second && sinks[CLASSIC_SHIPS.indexOf(second)] === spellSink(sinks, second.letter);
  return CLASSIC_SHIPS.map(({ letter }, ship) => sinks[ship] ?? (isRegular ? spellSink(sinks, letter) : undefined));
}
