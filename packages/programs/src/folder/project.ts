import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { Scratch } from "../process/scratch.ts";
import type { Description } from "./description.ts";

const BUILD_MS = 300_000;

/** Someone's programs, built and ready to be started afresh any number of times. */
export interface Project extends Description {
  /** A private copy of their folder. Every run is in a copy of this one, so that no link leads to the original. */
  readonly folder: string;
  /** The longest wait for a program to answer or to end, and without `startMs` also to start. */
  readonly timeoutMs: number;
  readonly startMs?: number;
  /** Whether a server that ignores the port that it is given is followed to its own. */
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
