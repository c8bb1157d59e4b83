// Whether a client understands its replies, judged from the outside: by what it prints, how it exits and what it
// writes.

/** What one run of a client left behind. */
export interface Trace {
  /** What it printed, and last its exit status. */
  readonly printed: readonly string[];
  /** What it printed, without the parts that merely repeat the reply. */
  readonly ownWords: readonly string[];
  /** The lines that it changed in board files, each under its file's name. */
  readonly recorded: readonly string[];
  /** The names of those files. */
  readonly files: readonly string[];
  readonly didCrash: boolean;
}

/**
 * How a client shows that it can tell a hit from a miss, the surest sign first: it `records` them differently in a
 * board file, `says` them in its own words, or merely `repeats` the reply.
 */
export type Evidence = "records" | "says" | "repeats";

const SAYS_MISS = /\bmiss(ed)?\b(?!['"]?\s*[=:])/i;
const SAYS_HIT = /(?<!\b(no|not|not a|n't) )\bhit\b(?!['"]?\s*[=:?])/i;
const COMPLAINS = /\b(error|invalid|unknown|unexpected|wrong|failed|exception)\b/i;

function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.join("\n") === b.join("\n");
}

/** A line that differs between two runs with one reply is noise, and shows nothing. */
function differs(once: readonly string[], again: readonly string[], other: readonly string[]): boolean {
  return isSame(once, again)
    ? !isSame(once, other)
    : once.some((line) => again.includes(line) && !other.includes(line));
}

/** Gives nothing if the client may not know a hit from a miss. `again` is a second run with the miss. */
export function evidenceIn(miss: Trace, again: Trace, hit: Trace): Evidence | undefined {
  const only = (trace: Trace, other: Trace): string =>
    trace.ownWords.filter((line) => !other.ownWords.includes(line)).join("\n");
  const [onMiss, onHit] = [only(miss, hit), only(hit, miss)];
  const isBackward =
    (SAYS_MISS.test(onHit) && !SAYS_HIT.test(onHit)) || (SAYS_HIT.test(onMiss) && !SAYS_MISS.test(onMiss));
  if (isBackward) return undefined;
  // A client that keeps a board must get that right, whatever it prints.
  if (miss.recorded.length + hit.recorded.length > 0) {
    const isMarked =
      hit.recorded.some((line) => !miss.recorded.includes(line)) && (miss.recorded.length > 0 || !miss.didCrash);
    return isMarked && differs(miss.recorded, again.recorded, hit.recorded) ? "records" : undefined;
  }
  if (miss.didCrash || hit.didCrash) return undefined;
  if (isSame(miss.printed, hit.printed)) return undefined;
  if (differs(miss.ownWords, again.ownWords, hit.ownWords))
    return COMPLAINS.test(`${onMiss}\n${onHit}`) ? undefined : "says";
  // A client may print the reply and then say "You hit!" whatever the result was. That shows no understanding.
  const common = hit.ownWords.join("\n");
  const isOneSided = SAYS_MISS.test(common) !== SAYS_HIT.test(common) || COMPLAINS.test(common);
  return differs(miss.printed, again.printed, hit.printed) && !isOneSided ? "repeats" : undefined;
}

/** Whether the client reports a sink as such, shows it as a plain hit, or loses it by recording a miss or nothing. */
export function judgeSink(evidence: Evidence, miss: Trace, hit: Trace, sink: Trace): "told" | "as-hit" | "lost" {
  const part = ({ recorded, ownWords, printed }: Trace): readonly string[] =>
    ({ records: recorded, says: ownWords, repeats: printed })[evidence];
  const isWrittenAnyway = (line: string): boolean => miss.recorded.includes(line) && hit.recorded.includes(line);
  const isLeftOut = (name: string): boolean => miss.files.includes(name) && !sink.files.includes(name);
  const isUnrecorded = evidence === "records" && (sink.recorded.every(isWrittenAnyway) || hit.files.some(isLeftOut));
  if (isUnrecorded || isSame(part(sink), part(miss)) || (sink.didCrash && !hit.didCrash)) return "lost";
  return isSame(sink.printed, hit.printed) && isSame(sink.recorded, hit.recorded) ? "as-hit" : "told";
}
