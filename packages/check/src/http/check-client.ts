import { OPPONENT_BOARD_FILE } from "@battleship/boards/files";
import { refuse } from "@battleship/core";
import { collectRequest } from "@battleship/http/raw";
import { PROTOCOL_WORDING, refusalAnswer, serializeAnswer, type Wording } from "@battleship/http/wire";
import {
  type ClientTrace,
  describeReply,
  evidenceIn,
  quote,
  repliesIn,
  TRACED_CELL,
  traceReply,
  tryReplies,
  wordingsOf,
} from "@battleship/programs";
import { hangUp } from "@battleship/sockets";
import type { Evidence } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { openReception } from "../reception.ts";
import type { ClientFindings } from "./client-cases.ts";
import { type Attempt, PROTOCOL_REPLIES, type Study, studyClient } from "./client-study.ts";
import { judgeRequest } from "./request.ts";

const RESULT_CASES = ["reads-result", "records-result", "records-sink", "refusal"] as const;
const OFF_BOARD = serializeAnswer(refusalAnswer(refuse("off-board", "that cell is outside the board")));
/** The assignment prints its example of a sink with a backslash, and some programs follow it to the letter. */
const AS_PRINTED: Wording = { ...PROTOCOL_WORDING, sink: "hit=1\\&sink={ship}" };
/** The last tells a sink as a plain hit. */
const OTHER_SINKS = [AS_PRINTED, ...["hit=1&sunk={ship}", "hit=1"].map((sink) => ({ ...PROTOCOL_WORDING, sink }))];

export async function checkHttpClient(findings: ClientFindings, options: CheckOptions): Promise<void> {
  if (!options.project) {
    judgeRequest(findings, await awaitRequest(options));
    for (const name of RESULT_CASES) findings.skip(name, "it needs --run");
    return;
  }
  const study = await studyClient(options.project, !options.withoutAdvice);
  judgeRequest(findings, study.protocol.traces.hit.run.shot, TRACED_CELL);
  judgeReading(findings, study);
  // The setting in which it might have kept a record could not be had.
  findings.obstacle = study.obstacle;
  if (!study.obstacle) await judgeRecords(findings, study.best, !options.withoutAdvice);
  if (findings.hasFailed("reads-result") && !options.withoutAdvice) await advise(findings, study.best);
}

async function awaitRequest(options: CheckOptions): Promise<string> {
  const reception = await openReception(options);
  try {
    const socket = await reception.next();
    const { text } = await collectRequest(socket, options.timeoutMs);
    hangUp(socket, PROTOCOL_REPLIES.hit);
    return text;
  } finally {
    reception.close();
  }
}

function against(problem: string, sent: readonly string[], ...traces: ClientTrace[]): Evidence {
  const shown = traces.find(({ didCrash }) => didCrash) ?? traces.at(-1);
  return {
    problem: shown?.didCrash ? `${problem}, and it crashed` : problem,
    sent: sent.map(describeReply).join(", and on a fresh board "),
    output: shown?.run.program.lastLines || undefined,
    timedOut: traces.some(({ run }) => run.wasSlow) || undefined,
  };
}

function judgeReading(findings: ClientFindings, { protocol, best }: Study): void {
  const { miss, hit } = protocol.traces;
  const [saidOnMiss, saidOnHit] = [
    { ...miss, recorded: [] },
    { ...hit, recorded: [] },
  ];
  // One that marks both alike may still say which is which, and its marks are another case.
  const evidence =
    protocol.evidence ??
    (miss.recorded.length + hit.recorded.length > 0 ? evidenceIn(saidOnMiss, saidOnMiss, saidOnHit) : undefined);
  // If it does more with other words, then it had found no result in what it repeated.
  const isRead = evidence === "repeats" ? best === protocol || best.evidence === "repeats" : evidence !== undefined;
  const problem = evidence
    ? "it only repeats these replies, and acts on other words"
    : "nothing shows that it tells these apart";
  findings.judge("reads-result", !isRead && against(problem, [PROTOCOL_REPLIES.miss, PROTOCOL_REPLIES.hit], miss, hit));
}

/** It is judged in whatever words it understands, so that one fault fails one case. */
async function judgeRecords(findings: ClientFindings, best: Attempt, withAdvice: boolean): Promise<void> {
  const { miss, hit, sink } = best.traces;
  if (best.evidence !== "records" || !sink) {
    const problem =
      hit.files.length > 0 ? "a hit and a miss do not leave different marks" : "no board file changed after a hit";
    if (!best.evidence && miss.didCrash && hit.didCrash)
      findings.skip("records-result", "it crashed on its replies, and recorded no other wording either");
    else findings.judge("records-result", against(problem, [best.given.miss, best.given.hit], miss, hit));
    for (const name of ["records-sink", "refusal"] as const) findings.skip(name, "it needs results to be recorded");
    return;
  }
  if (hit.files.some((name) => name.endsWith(OPPONENT_BOARD_FILE))) findings.judge("records-result");
  else
    findings.note("records-result", {
      problem: `it keeps them ${hit.files.length > 0 ? `in ${hit.files.join(" and ")}` : "on its own server's page"}, not in ${OPPONENT_BOARD_FILE}`,
    });

  const sent = best.given.sinks.findLast(Boolean) ?? best.given.hit;
  const lost = best.sinks === "lost" && against("the sink left no mark, or that of a miss", [sent], sink);
  const mend = lost && best.given === PROTOCOL_REPLIES ? await firstUnderstood(best, OTHER_SINKS, true) : undefined;
  if (mend && withAdvice) findings.remarks.push(adviceFor(mend));
  if (lost && mend === AS_PRINTED)
    findings.note("records-sink", {
      ...lost,
      problem: "it records a sink only with the backslash that the assignment prints",
    });
  else findings.judge("records-sink", lost);

  if (!findings.wants("refusal")) return;
  const refused = await traceReply(best.trial, OFF_BOARD);
  const isMarked = refused.recorded.some((line) => miss.recorded.includes(line) !== hit.recorded.includes(line));
  findings.judge("refusal", isMarked && against("it marked the cell", [OFF_BOARD], refused));
}

/** Options are named only once the client has been seen to understand them. */
async function firstUnderstood(
  { trial, evidence }: Attempt,
  wordings: readonly Wording[],
  withSinks: boolean,
): Promise<Wording | undefined> {
  for (const wording of wordings) {
    const lesson = await tryReplies(trial, repliesIn(wording));
    if (lesson.evidence === evidence && !(withSinks && lesson.sinks === "lost")) return wording;
  }
  return undefined;
}

async function advise(findings: ClientFindings, best: Attempt): Promise<void> {
  if (!best.evidence || best.given === PROTOCOL_REPLIES) return;
  const wording = best.wording ?? (await firstUnderstood(best, wordingsOf(best.given), false));
  findings.remarks.push(
    wording ? adviceFor(wording) : "It understands its own server, so it can play all the same: see battleship run.",
  );
}

function adviceFor(wording: Wording): string {
  const flags = Object.entries(wording).map(([part, text]) => ` --reply-${part} ${quote(text)}`);
  return `It can play all the same, at the port that this prints: battleship join${flags.join("")}`;
}
