import { check, DIALS_ELSEWHERE, KINDS, type Kind, type Report, type Verdict } from "@battleship/check";
import { messageOf, type Refusal, refuse } from "@battleship/core";
import { type Description, openProject, type Project } from "@battleship/programs";
import { type Located, locate } from "./locate.ts";
import { isOverloaded, machineFaultIn, PORT_TAKEN, takenPort } from "./machine.ts";
import { withPlainNames } from "./odd-names.ts";
import { ASSIGNMENTS, type Assignment, CHANCY_CASE, type Rubric } from "./rubric.ts";
import type { Submission } from "./submissions.ts";

export interface Settings {
  readonly assignment: Assignment;
  readonly rubric: Rubric;
  /** The instructor's commands, for every submission. */
  readonly commands: Description;
  readonly password: string;
  readonly timeoutMs: number;
  readonly waitMs: number;
}

/** A refusal to find or build a program, or an obstacle in its check. */
type Hindrance = Pick<Refusal, "code" | "message">;

/** What came of checking one program. */
export interface Finding {
  /** Missing if it could not be run at all. */
  readonly report?: Report | undefined;
  /** Why it was not checked in full. */
  readonly obstacle?: Hindrance | undefined;
  /** The fault of ours or of the machine behind that, or behind a time limit that ran out. */
  readonly excuse?: string | undefined;
}

const BUILD_MS = 120_000;
const OVERLOADED = "this machine was overloaded";
const IN_USE = "another program on this machine is using port";

/**
 * The checking of one submission, in up to two sittings. The first is beside other submissions. Whatever they could
 * have spoilt is left for the second, in which this one has the machine to itself.
 */
export class Examination {
  readonly submission: Submission;
  readonly findings = new Map<Kind, Finding>();
  doubts: readonly string[] = [];
  readonly #settings: Settings;
  readonly #left: Set<Kind>;
  #project: Project | undefined;

  constructor(submission: Submission, settings: Settings) {
    this.submission = submission;
    this.#settings = settings;
    this.#left = new Set(ASSIGNMENTS[settings.assignment]);
  }

  get isDone(): boolean {
    return this.#left.size === 0;
  }

  /** It never throws, since one submission must not stop a class. */
  async sit(isAlone: boolean): Promise<void> {
    try {
      this.#project ??= await this.#open(isAlone);
      if (this.#project) await this.#checkAll(this.#project, isAlone);
    } catch (error) {
      this.#giveUp([...this.#left], refuse("error", messageOf(error)));
    }
    if (this.isDone) await this.#project?.close();
  }

  async #open(isAlone: boolean): Promise<Project | undefined> {
    const { path } = this.submission;
    const renamed = withPlainNames(path);
    return this.#openAt(renamed?.folder ?? path.toString(), isAlone).finally(() => renamed?.close());
  }

  async #openAt(folder: string, isAlone: boolean): Promise<Project | undefined> {
    const located = this.#locate(folder);
    if (!located || this.isDone) return undefined;
    const opened = await openProject(located.folder, located.description, this.#settings.timeoutMs, BUILD_MS);
    if (opened.ok) return { ...opened.value, startMs: this.#settings.waitMs };
    const isMachineSlow = opened.code === "slow-build" && (await isOverloaded());
    if (isAlone || !isMachineSlow) this.#giveUp([...this.#left], opened, isMachineSlow ? OVERLOADED : undefined);
    return undefined;
  }

  #locate(folder: string): Located | undefined {
    const located = locate(folder, this.#settings.assignment, this.#settings.commands);
    if (!located.ok) return void this.#giveUp([...this.#left], located);
    this.doubts = located.value.doubts;
    for (const kind of this.#left) {
      const lack = located.value.lacks[kind];
      if (lack) this.#giveUp([kind], lack);
    }
    return located.value;
  }

  #giveUp(kinds: readonly Kind[], obstacle: Refusal, excuse = excuseFor(obstacle)): void {
    for (const kind of kinds) {
      this.findings.set(kind, { obstacle, excuse });
      this.#left.delete(kind);
    }
  }

  async #checkAll(opened: Project, isAlone: boolean): Promise<void> {
    if (!isAlone && (opened.serverPort || opened.clientPort)) return;
    let project: Project = { ...opened, mayChoosePort: isAlone };
    for (const kind of ASSIGNMENTS[this.#settings.assignment]) {
      const earlier = this.findings.get(kind);
      if (this.#left.has(kind)) await this.#check(kind, project, isAlone);
      const code = this.findings.get(kind)?.obstacle?.code;
      if (kind !== "http-server") continue;
      // A client is checked beside its own server, so it waits for that, and is checked again if that starts after all.
      if (code === "own-port") return;
      if (earlier?.obstacle && earlier.obstacle.code !== code && project.client) this.#left.add("http-client");
      if (["hung", "slow", "ended", "broken"].includes(code ?? "")) project = { ...project, server: undefined };
    }
  }

  async #check(kind: Kind, project: Project, isAlone: boolean): Promise<void> {
    const { password, timeoutMs, waitMs, rubric } = this.#settings;
    const only = Object.keys(KINDS[kind].cases).filter((name) => name !== CHANCY_CASE || rubric.get(name));
    const run = (): Promise<Report> => check(kind, { project, password, timeoutMs, waitMs, only, withoutAdvice: true });
    let report = await run();
    let isMachineSlow = hasTimedOut(report) && (await isOverloaded());
    // The machine may have been busy for a moment.
    if (hasTimedOut(report) && (isAlone || !isMachineSlow)) {
      report = await run();
      isMachineSlow = hasTimedOut(report) && (await isOverloaded());
    }
    const { obstacle } = report;
    const excuse = isMachineSlow ? OVERLOADED : obstacle && (await this.#excuse(obstacle, project, isAlone));
    this.findings.set(kind, { report, obstacle, excuse });
    if (isAlone || !(isMachineSlow || mayHaveMetAnother(report))) this.#left.delete(kind);
  }

  async #excuse(obstacle: Hindrance, { folder }: Project, isAlone: boolean): Promise<string | undefined> {
    const port = isAlone ? await takenPort(folder, obstacle.message) : undefined;
    if (port) return `${IN_USE} ${port}`;
    // A client may be unable to fire without its own server.
    const inherited = obstacle.code === "misfire" ? this.findings.get("http-server")?.excuse : undefined;
    return excuseFor(obstacle) ?? inherited;
  }
}

function excuseFor({ code, message }: Hindrance): string | undefined {
  if (code === "busy") return `${IN_USE} ${/port (\d+)/.exec(message)?.[1]}`;
  return ["error", "uncopyable", "no-interpreter"].includes(code) ? message : machineFaultIn(message);
}

function hasTimedOut({ obstacle, cases }: Report): boolean {
  return obstacle?.code === "slow" || cases.some(({ status, timedOut }) => status === "fail" && timedOut);
}

/** A server that ends may have found its fixed port taken, and what dials a fixed port may have reached a stranger. */
function mayHaveMetAnother({ obstacle, cases }: Report): boolean {
  const isSuspect = ({ output = "" }: Verdict): boolean => DIALS_ELSEWHERE.test(output) || PORT_TAKEN.test(output);
  return ["own-port", "ended", "busy", "error"].includes(obstacle?.code ?? "") || cases.some(isSuspect);
}
