import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { drawFleet } from "@battleship/boards";
import { OPPONENT_BOARD_FILE } from "@battleship/boards/files";
import { type Cell, isSameCell, refuse, type Shot } from "@battleship/core";
import { collectRequest } from "@battleship/http/raw";
import {
  type Answer,
  findShot,
  formOf,
  PROTOCOL_WORDING,
  parseShot,
  refusalAnswer,
  resultAnswer,
  serializeAnswer,
  splitMessage,
  type Wording,
} from "@battleship/http/wire";
import { OTHER_WORDINGS, type RunningProgram, Scratch } from "@battleship/programs";
import { hangUp } from "@battleship/sockets";
import { type Case, type Evidence, Findings } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { openReception, type Reception } from "../reception.ts";
import { framingFault } from "./framing.ts";
import { transcribe } from "./transcript.ts";

export const HTTP_CLIENT_CASES = {
  "request-http": { requirement: "The request is well-formed HTTP." },
  method: { requirement: "A shot is a POST." },
  path: { requirement: "A shot goes to the path /." },
  coordinates: { requirement: "It carries x=5&y=7, in its query or in its body: under --run, the numbers given." },
  "records-result": { requirement: "A hit and a miss leave different marks in opponent_board.txt. Needs --run." },
  "records-sink": { requirement: "A sink is recorded, and not as a miss. Needs --run." },
  refusal: { requirement: "A shot that gets 404 leaves no mark. Needs --run.", isConvention: true },
} satisfies Record<string, Case>;

type ClientFindings = Findings<keyof typeof HTTP_CLIENT_CASES>;

const CELL: Cell = { row: 7, col: 5 };
const BLANK = drawFleet([]);
const EXPECTED = "POST /?x=5&y=7 HTTP/1.1, or POST / with the body x=5&y=7";

export async function checkHttpClient(options: CheckOptions): Promise<ClientFindings> {
  const findings = new Findings(HTTP_CLIENT_CASES, options.only);
  const reception = await openReception(options);
  let request = "";
  const hit = resultAnswer({ ...CELL, result: "hit" });

  /** Runs the client for one shot, and gives its opponent_board.txt afterwards. */
  async function fireOnce(run: string, answer: Answer): Promise<string> {
    const scratch = new Scratch(".");
    const path = join(scratch.folder, OPPONENT_BOARD_FILE);
    scratch.write(OPPONENT_BOARD_FILE, BLANK);
    const copy = scratch.start(/{\w+}/.test(run) ? run : `${run} {host} {port} {x} {y}`, {
      host: "127.0.0.1",
      port: reception.port,
      x: CELL.col,
      y: CELL.row,
    });
    try {
      request = await answerOne(reception, options, answer, copy);
      await copy.endsWithin(options.timeoutMs);
      return existsSync(path) ? readFileSync(path, "utf8") : "";
    } finally {
      await scratch.close();
    }
  }

  try {
    const { run } = options;
    let wording: Wording | undefined = PROTOCOL_WORDING;
    if (run === undefined) {
      request = await answerOne(reception, options, hit);
      judgeRequest(findings, request);
      for (const name of ["records-result", "records-sink", "refusal"] as const) findings.skip(name, "it needs --run");
    } else {
      await fireOnce(run, hit);
      judgeRequest(findings, request, CELL);
      if (findings.wants("records-result", "records-sink", "refusal"))
        wording = await judgeRecords(findings, (answer) => fireOnce(run, answer));
    }
    const isWrong = findings.verdicts().some(({ status }) => status === "fail");
    if (isWrong && findShot(splitMessage(request)).ok) advise(findings, wording);
  } finally {
    reception.close();
  }
  return findings;
}

async function answerOne(
  reception: Reception,
  { timeoutMs }: CheckOptions,
  answer: Answer,
  copy?: RunningProgram,
): Promise<string> {
  const socket = await reception.next(copy);
  const { text } = await collectRequest(socket, timeoutMs);
  hangUp(socket, serializeAnswer(answer));
  return text;
}

function judgeRequest(findings: ClientFindings, text: string, given?: Cell): void {
  const against = (problem: string, cause?: string): Evidence => ({
    problem,
    expected: EXPECTED,
    came: transcribe(text),
    cause,
  });
  if (text === "") {
    findings.judge("request-http", against("it connected and sent nothing", "a missing flush"));
    return;
  }
  const message = splitMessage(text);
  const [method, target = "/"] = message.startLine.split(/ +/);
  const url = URL.parse(target, "http://client");
  const fault = framingFault(text, "request");
  findings.judge("request-http", fault !== undefined && against(fault));
  findings.judge("method", method !== "POST" && against(`the method is ${JSON.stringify(method)}`));
  findings.judge("path", url?.pathname !== "/" && against("the path is not /"));

  const isForm = !/^\s*({|--)/.test(message.body);
  const shot = parseShot(url?.search.slice(1) ?? "", isForm ? message.body : "");
  if (!shot.ok)
    findings.judge(
      "coordinates",
      against(shot.message, isForm ? undefined : "the body is JSON or multipart, not a form"),
    );
  else
    findings.judge(
      "coordinates",
      given &&
        !isSameCell(shot.value, given) &&
        against(`it was run with ${formOf(given)}`, "x and y are swapped, or counted from 1"),
    );
}

/** Gives the wording that the client understands, if one is found. */
async function judgeRecords(
  findings: ClientFindings,
  fire: (answer: Answer) => Promise<string>,
): Promise<Wording | undefined> {
  const fileAfter = (outcome: Omit<Shot, keyof Cell>, wording: Wording): Promise<string> =>
    fire(resultAnswer({ ...CELL, ...outcome }, wording));
  const isMarked = (file: string): boolean => file.replaceAll(/\s/g, "") !== BLANK.replaceAll(/\s/g, "") && file !== "";

  async function faultsUnder(wording: Wording): Promise<{ result?: Evidence; sink?: Evidence }> {
    const [hit, miss] = [await fileAfter({ result: "hit" }, wording), await fileAfter({ result: "miss" }, wording)];
    if (!isMarked(hit) || hit === miss) {
      const problem = isMarked(hit) ? "a hit and a miss leave the same file" : "the file is unchanged after a hit";
      return { result: { problem, sent: "200, with the body hit=1; then, on a fresh board, hit=0", came: hit } };
    }
    const sunk = await fileAfter({ result: "sunk", ship: 4 }, wording);
    const isRecorded = isMarked(sunk) && sunk !== miss;
    return isRecorded
      ? {}
      : { sink: { problem: "the file shows no hit", sent: "200, with the body hit=1&sink=D", came: sunk } };
  }

  const { result, sink } = await faultsUnder(PROTOCOL_WORDING);
  findings.judge("records-result", result);
  if (result) findings.skip("records-sink", "it needs results to be recorded");
  else findings.judge("records-sink", sink);
  const refused = await fire(refusalAnswer(refuse("off-board", "that cell is outside the board")));
  findings.judge("refusal", isMarked(refused) && { problem: "the file changed after a 404", came: refused });
  if (!result && !sink) return PROTOCOL_WORDING;
  for (const wording of OTHER_WORDINGS) if (Object.keys(await faultsUnder(wording)).length === 0) return wording;
  return undefined;
}

function advise(findings: ClientFindings, wording: Wording | undefined): void {
  if (!wording) {
    const flags = "--reply-miss, --reply-hit, --reply-sink and --reply-header";
    findings.remarks.push(
      `It can fire through battleship join, but recorded none of the usual wordings. Give yours with ${flags}.`,
    );
    return;
  }
  const flags =
    wording === PROTOCOL_WORDING ? [] : Object.entries(wording).map(([part, text]) => ` --reply-${part} '${text}'`);
  findings.remarks.push(`It can play all the same, at the port that this prints: battleship join${flags.join("")}`);
}
