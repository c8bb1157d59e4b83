import type { StartFault } from "@battleship/programs";

export interface Case {
  readonly requirement: string;
  /** Our own convention, where the protocol is silent. Departing from it is a note and never a failure. */
  readonly isConvention?: boolean;
}

export interface Evidence {
  readonly problem: string;
  readonly sent?: string | undefined;
  readonly expected?: string | undefined;
  readonly came?: string | undefined;
  /** What usually lies behind this. */
  readonly cause?: string | undefined;
  /** The end of what the program printed. */
  readonly output?: string | undefined;
  /** For a note: whether the checker could not tell, so that a person should look. */
  readonly unsure?: boolean | undefined;
  /** Whether time ran out while the program may have been at work. A busy machine can do that to a good program. */
  readonly timedOut?: boolean | undefined;
}

export interface Verdict extends Partial<Evidence> {
  readonly name: string;
  readonly requirement: string;
  readonly status: "pass" | "fail" | "note" | "not-run";
}

/** The program broke the protocol in such a way that the current scenario cannot go on. */
export class Breach extends Error {
  readonly evidence: Evidence;

  constructor(evidence: Evidence) {
    super(evidence.problem);
    this.evidence = evidence;
  }
}

/** Why a check could not be finished. */
export interface Obstacle {
  readonly code: StartFault | "unready" | "unreachable" | "misfire" | "no-shot" | "stopped" | "error";
  readonly message: string;
}

/** The check cannot go on, because the program did not start, cannot be reached, or has stopped. */
export class CannotCheck extends Error {
  readonly code: Obstacle["code"];

  constructor(code: Obstacle["code"], message: string) {
    super(message);
    this.code = code;
  }
}

const WEIGHT = { "not-run": 0, pass: 1, note: 2, fail: 3 };

/** Collects the verdict of each case. A case may be judged many times, and the first of its worst verdicts is kept. */
export class Findings<Name extends string> {
  /** Lines for the end of the report, such as the chat's grade, or how the program can play in spite of its faults. */
  readonly remarks: string[] = [];
  obstacle: Obstacle | undefined;
  /** The case that began last. If the program dies, the report names this case. */
  current: Name | undefined;
  readonly #cases: Readonly<Record<Name, Case>>;
  readonly #only: readonly string[] | undefined;
  #found = new Map<string, Pick<Verdict, "status"> & Partial<Evidence>>();

  constructor(cases: Readonly<Record<Name, Case>>, only: readonly string[] | undefined) {
    this.#cases = cases;
    this.#only = only;
  }

  wants(...names: Name[]): boolean {
    return names.some((name) => this.#only?.includes(name) ?? true);
  }

  hasFailed(name: Name): boolean {
    return this.#found.get(name)?.status === "fail";
  }

  hasPassed(name: Name): boolean {
    return this.#found.get(name)?.status === "pass";
  }

  /** With no evidence against it, the case passes. */
  judge(name: Name, against?: Evidence | false): void {
    const status = against ? (this.#cases[name].isConvention ? "note" : "fail") : "pass";
    this.#record(name, { status, ...against });
  }

  note(name: Name, evidence: Evidence): void {
    this.#record(name, { status: "note", ...evidence });
  }

  skip(name: Name, problem: string): void {
    this.#record(name, { status: "not-run", problem });
  }

  /** Runs the work as this case: a `Breach` fails the case, and otherwise it passes. */
  async during<Value>(name: Name, work: () => Promise<Value>): Promise<Value> {
    const value = await this.blaming(name, work);
    this.judge(name);
    return value;
  }

  /** Like `during`, but the case does not pass merely because the work had no `Breach`. */
  async blaming<Value>(name: Name, work: () => Promise<Value>): Promise<Value> {
    this.current = name;
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Breach)) throw error;
      this.judge(name, error.evidence);
      throw new ScenarioStopped(name);
    }
  }

  /** Adds what the program printed to a failure. */
  addOutput(name: string, output: string | undefined): void {
    const finding = this.#found.get(name);
    if (finding && output) this.#found.set(name, { output, ...finding });
  }

  /** Returns a function that undoes every verdict recorded after this call. */
  checkpoint(): () => void {
    const kept = new Map(this.#found);
    return () => {
      this.#found = kept;
    };
  }

  verdicts(): Verdict[] {
    const names = (Object.keys(this.#cases) as Name[]).filter((name) => this.wants(name));
    return names.map((name) => ({
      name,
      requirement: this.#cases[name].requirement,
      status: "not-run",
      ...this.#found.get(name),
    }));
  }

  #record(name: Name, finding: Pick<Verdict, "status"> & Partial<Evidence>): void {
    const earlier = this.#found.get(name);
    if (!earlier || WEIGHT[finding.status] > WEIGHT[earlier.status]) this.#found.set(name, finding);
  }
}

/** Thrown to leave a scenario once its breach has been recorded. The message is the name of the failed case. */
class ScenarioStopped extends Error {}

/** Runs a scenario, and gives the case on which it stopped, if it did not get to its end. */
export async function attempt(scenario: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await scenario();
    return undefined;
  } catch (error) {
    if (error instanceof ScenarioStopped) return error.message;
    throw error;
  }
}
