import { check, DIALS_ELSEWHERE, KINDS, type Kind, PORT_TAKEN, type Report, type Verdict } from "@battleship/check";
import { messageOf, type Refusal, refuse } from "@battleship/core";
import { type Description, openProject, type Project, type Scratch } from "@battleship/programs";
import { type Located, locate, programFolders } from "./locate.ts";
import { isOverloaded, machineFaultIn, takenPort } from "./machine-faults.ts";
import { withUtf8Names } from "./non-utf8-names.ts";
import { ASSIGNMENTS, type Assignment, RACE_CASE, type Rubric } from "./rubric.ts";
import { clashIn, halvesAmong, joinHalves } from "./split-pair.ts";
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

/** Why a program could not be found, built or checked to the end. */
type Obstacle = Pick<Refusal, "code" | "message">;

/** What came of checking one program. */
export interface ProgramResult {
  /** Missing if it could not be run at all. */
  readonly report?: Report | undefined;
  /** Why it was not checked in full. */
  readonly obstacle?: Obstacle | undefined;
  /** The fault of the machine or of the grader that seems to have caused the obstacle, or a timeout. */
  readonly machineFault?: string | undefined;
}

const BUILD_MS = 120_000;
const OVERLOADED = "this machine was overloaded";
const IN_USE = "another program on this machine is using port";

/**
 * Checks one submission's programs, in up to two runs. The first run shares the machine with other submissions. Any
 * check that they could have disturbed, by taking a port or the CPU, is left for a second run with nothing beside it.
 */
export class Examination {
  readonly submission: Submission;
  readonly results = new Map<Kind, ProgramResult>();
  doubts: readonly string[] = [];
  readonly #settings: Settings;
  readonly #unchecked: Set<Kind>;
  #project: Project | undefined;

  constructor(submission: Submission, settings: Settings) {
    this.submission = submission;
    this.#settings = settings;
    this.#unchecked = new Set(ASSIGNMENTS[settings.assignment]);
  }

  get isDone(): boolean {
    return this.#unchecked.size === 0;
  }

  /** It never throws, since one submission must not stop a class. */
  async run(isAlone: boolean): Promise<void> {
    try {
      this.#project ??= await this.#open(isAlone);
      if (this.#project) await this.#checkAll(this.#project, isAlone);
    } catch (error) {
      this.#giveUp([...this.#unchecked], refuse("error", messageOf(error)));
    }
    if (this.isDone) await this.#project?.close();
  }

  async #open(isAlone: boolean): Promise<Project | undefined> {
    const { path } = this.submission;
    const renamed = withUtf8Names(path);
    let joined: Scratch | undefined;
    try {
      const folder = renamed?.folder ?? path.toString();
      const halves = halvesAmong(programFolders(folder, this.#settings.assignment));
      const clash = halves && clashIn(halves);
      joined = halves && !clash ? await joinHalves(halves) : undefined;
      const project = await this.#openAt(joined?.folder ?? folder, isAlone);
      const outcome = clash
        ? `and each has its own ${clash}, so grade the other by itself`
        : "and they were checked as one";
      if (halves) this.doubts = [...this.doubts, `its server and its client have a folder each, ${outcome}`];
      return project;
    } finally {
      await Promise.all([renamed?.close(), joined?.close()]);
    }
  }

  async #openAt(folder: string, isAlone: boolean): Promise<Project | undefined> {
    const located = this.#locate(folder);
    if (!located || this.isDone) return undefined;
    const opened = await openProject(located.folder, located.description, this.#settings.timeoutMs, BUILD_MS);
    if (opened.ok) return { ...opened.value, startMs: this.#settings.waitMs };
    const isMachineSlow = opened.code === "slow-build" && (await isOverloaded());
    if (isAlone || !isMachineSlow) this.#giveUp([...this.#unchecked], opened, isMachineSlow ? OVERLOADED : undefined);
    return undefined;
  }

  #locate(folder: string): Located | undefined {
    const located = locate(folder, this.#settings.assignment, this.#settings.commands);
    if (!located.ok) return void this.#giveUp([...this.#unchecked], located);
    this.doubts = located.value.doubts;
    for (const kind of this.#unchecked) {
      const lack = located.value.lacks[kind];
      if (lack) this.#giveUp([kind], lack);
    }
    return located.value;
  }

  #giveUp(kinds: readonly Kind[], obstacle: Refusal, machineFault = machineFaultOf(obstacle)): void {
    for (const kind of kinds) {
      this.results.set(kind, { obstacle, machineFault });
      this.#unchecked.delete(kind);
    }
  }

  async #checkAll(opened: Project, isAlone: boolean): Promise<void> {
    if (!isAlone && (opened.serverPort || opened.clientPort)) return;
    let project: Project = { ...opened, mayChoosePort: isAlone };
    for (const kind of ASSIGNMENTS[this.#settings.assignment]) {
      const earlier = this.results.get(kind);
      if (this.#unchecked.has(kind)) await this.#check(kind, project, isAlone);
      const code = this.results.get(kind)?.obstacle?.code;
      if (kind !== "http-server") continue;
      // The client's check uses the student's own server. If that server must wait for the second run, so must the
      // client. If it starts in the second run after failing in the first, the client is checked again.
      if (code === "own-port") return;
      if (earlier?.obstacle && earlier.obstacle.code !== code && project.client) this.#unchecked.add("http-client");
      if (["hung", "slow", "ended", "broken"].includes(code ?? "")) project = { ...project, server: undefined };
    }
  }

  async #check(kind: Kind, project: Project, isAlone: boolean): Promise<void> {
    const { password, timeoutMs, waitMs, rubric } = this.#settings;
    const only = Object.keys(KINDS[kind].cases).filter((name) => name !== RACE_CASE || rubric.get(name));
    const run = (): Promise<Report> => check(kind, { project, password, timeoutMs, waitMs, only, withoutAdvice: true });
    let report = await run();
    let isMachineSlow = hasTimedOut(report) && (await isOverloaded());
    // The machine may have been busy for only a moment, so a timeout gets a second try.
    if (hasTimedOut(report) && (isAlone || !isMachineSlow)) {
      report = await run();
      isMachineSlow = hasTimedOut(report) && (await isOverloaded());
    }
    const { obstacle } = report;
    const machineFault = isMachineSlow
      ? OVERLOADED
      : obstacle && (await this.#machineFaultBehind(obstacle, project, isAlone));
    this.results.set(kind, { report, obstacle, machineFault });
    if (isAlone || !(isMachineSlow || mayHaveClashed(report))) this.#unchecked.delete(kind);
  }

  async #machineFaultBehind(obstacle: Obstacle, { folder }: Project, isAlone: boolean): Promise<string | undefined> {
    const port = isAlone ? await takenPort(folder, obstacle.message) : undefined;
    if (port) return `${IN_USE} ${port}`;
    // A client may be unable to fire without its own server.
    const inherited = obstacle.code === "misfire" ? this.results.get("http-server")?.machineFault : undefined;
    return machineFaultOf(obstacle) ?? inherited;
  }
}

function machineFaultOf({ code, message }: Obstacle): string | undefined {
  if (code === "busy") return `${IN_USE} ${/port (\d+)/.exec(message)?.[1]}`;
  return ["error", "uncopyable", "no-interpreter"].includes(code) ? message : machineFaultIn(message);
}

function hasTimedOut({ obstacle, cases }: Report): boolean {
  return obstacle?.code === "slow" || cases.some(({ status, timedOut }) => status === "fail" && timedOut);
}

/** Whether another submission may have disturbed this check, by holding a fixed port or by answering at one. */
function mayHaveClashed({ obstacle, cases }: Report): boolean {
  const isSuspect = ({ output = "" }: Verdict): boolean => DIALS_ELSEWHERE.test(output) || PORT_TAKEN.test(output);
  return ["own-port", "ended", "busy", "error"].includes(obstacle?.code ?? "") || cases.some(isSuspect);
}
