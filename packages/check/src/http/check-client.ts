import { OPPONENT_BOARD_FILE } from "@battleship/boards/files";
import { refuse } from "@battleship/core";
import { collectRequest } from "@battleship/http/raw";
import { formOf, PROTOCOL_WORDING, refusalAnswer, serializeAnswer, type Wording } from "@battleship/http/wire";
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
import { openClientPort } from "../client-port.ts";
import type { Evidence } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import type { ClientFindings } from "./client-cases.ts";
import { type Attempt, PROTOCOL_REPLIES, type Study, studyClient } from "./client-study.ts";
import { wronglyMarkedBoard } from "./marked-cell.ts";
import { judgeRequest } from "./request.ts";
import { transcribe } from "./transcript.ts";

const RESULT_CASES = ["reads-result", "records-result", "records-sink", "refusal"] as const;
const OFF_BOARD = serializeAnswer(refusalAnswer(refuse("off-board", "that cell is outside the board")));
/** The assignment prints its example of a sink with a backslash, and some programs follow it to the letter. */
const AS_PRINTED: Wording = { ...PROTOCOL_WORDING, sink: "hit=1\\&sink={ship}" };
/** Other ways to word a sink, for a client that does not record the protocol's. The last words it as a plain hit. */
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
  // After an obstacle the record is not judged, since the client might have kept one if its port had been free.
  findings.obstacle = study.obstacle;
  if (!study.obstacle) await judgeRecords(findings, study.best, !options.withoutAdvice);
  for (const name of study.missing) {
    findings.remarks.push(
      `Your client crashes without ${name}, so the checker gave it an empty board of that name. Unless your server creates that file, add it to your folder.`,
    );
  }
  if (findings.hasFailed("reads-result") && !options.withoutAdvice) await advise(findings, study.best);
}

async function awaitRequest(options: CheckOptions): Promise<string> {
  const clientPort = await openClientPort(options);
  try {
    const socket = await clientPort.next();
    const { text } = await collectRequest(socket, options.timeoutMs);
    hangUp(socket, PROTOCOL_REPLIES.hit);
    return text;
  } finally {
    clientPort.close();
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
  // A client that marks a hit and a miss alike may still print which is which. Its marks are judged by
  // `records-result`.
  const evidence =
    protocol.evidence ??
    (miss.recorded.length + hit.recorded.length > 0 ? evidenceIn(saidOnMiss, saidOnMiss, saidOnHit) : undefined);
  // Echoing the reply counts as reading it, unless the client does more than echo when the reply is worded otherwise.
  const isRead = evidence === "repeats" ? best === protocol || best.evidence === "repeats" : evidence !== undefined;
  const problem = evidence
    ? "it only repeats these replies, and acts on other words"
    : "nothing shows that it tells these apart";
  const sent = [PROTOCOL_REPLIES.miss, PROTOCOL_REPLIES.hit];
  if (isRead && (miss.didCrash || hit.didCrash))
    findings.note("reads-result", against("it told them apart", sent, miss, hit));
  else findings.judge("reads-result", !isRead && against(problem, sent, miss, hit));
}

/**
 * Judges the record with whichever replies the client understands, so that a wrong wording fails only `reads-result`.
 */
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
  const wronglyMarked = wronglyMarkedBoard(best.traces);
  if (wronglyMarked)
    findings.judge("records-result", {
      problem: `it fired at ${formOf(TRACED_CELL)}, and marked another cell`,
      came: transcribe(wronglyMarked),
      cause: "rows or columns are counted from 1, or an offset into the file leaves out the line ends",
    });
  else if (hit.files.some((name) => name.endsWith(OPPONENT_BOARD_FILE))) findings.judge("records-result");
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

/** The first of these wordings that the client is seen to understand. Advice names only options that were tried. */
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
  const used = `${describeReply(best.given.miss)} and ${describeReply(best.given.hit)}`;
  const advice = wording
    ? adviceFor(wording)
    : "It understands its own server, so it can play all the same: see battleship run.";
  findings.remarks.push(
    `The cases after reads-result were judged with the replies ${used}, which it does tell apart.\n${advice}`,
  );
}

function adviceFor(wording: Wording): string {
  const flags = Object.entries(wording).map(([part, text]) => ` --reply-${part} ${quote(text)}`);
  return `It can still play a match. Run this, and fire at the port that it prints: battleship join${flags.join("")}`;
}
