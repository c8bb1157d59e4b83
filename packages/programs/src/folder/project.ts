import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { Scratch } from "../process/scratch.ts";
import type { Description } from "./description.ts";

const BUILD_MS = 300_000;

/** Someone's programs, built and ready to be started afresh any number of times. */
export interface Project extends Description {
  /** A private, built copy of their folder. Each run gets a copy of this one, so that no link leads to the original. */
  readonly folder: string;
  /** The longest wait for a program to answer or to end. */
  readonly timeoutMs: number;
  /** The longest wait for a program to start, if that is not `timeoutMs`. */
  readonly startMs?: number;
  /** Whether a server may ignore the port that it is given, and is then called on the port that it chose. */
  readonly mayChoosePort?: boolean;
  close(): Promise<void>;
}

export async function openProject(
  source: string,
  description: Description,
  timeoutMs: number,
  buildMs = BUILD_MS,
): Promise<Result<Project, "uncopyable" | "build" | "slow-build">> {
  let scratch: Scratch;
  try {
    scratch = new Scratch(source, "whole");
  } catch (error) {
    return refuse("uncopyable", messageOf(error));
  }
  const project = accept({ ...description, folder: scratch.folder, timeoutMs, close: () => scratch.close() });
  if (!description.build) return project;
  const build = scratch.start(description.build, {}, "");
  const isDone = await build.endsWithin(buildMs);
  await build.stop();
  if (isDone && !build.hasFailed) return project;
  await scratch.close();
  const fault = isDone ? `failed with status ${build.status}` : `did not end within ${buildMs / 1000} s`;
  return refuse(isDone ? "build" : "slow-build", build.explain(`The build ${fault}.`));
}
