// Runs a client in several settings (alone, with a blank board file, beside its own server) and with several wordings
// of the replies, to find one in which it records results. The likeliest are tried first.
import { accept, CLASSIC, type Fleet, packFleet, type Result, refuse } from "@battleship/core";
import { PROTOCOL_WORDING, type Wording } from "@battleship/http/wire";
import {
  type ClientLesson,
  type ClientTrial,
  describeReply,
  explainMisfire,
  generalize,
  layoutsOf,
  learnHabits,
  learnServer,
  OTHER_WORDINGS,
  openingStage,
  type Project,
  type Replies,
  type RequestForm,
  repliesIn,
  Stage,
  sourceOf,
  TRACED_CELL,
  traceReply,
  tryReplies,
  USUAL_FORMS,
  withRecord,
  X,
  Y,
} from "@battleship/programs";
import { expectFree } from "@battleship/sockets";
import { CannotCheck, type Obstacle } from "../findings.ts";

export const PROTOCOL_REPLIES = repliesIn(PROTOCOL_WORDING);
const ANY_FLEET: Fleet = packFleet(CLASSIC) ?? [];
const LOCAL_PORT = /^[^#\n]*?(?:localhost|127\.0\.0\.1)(?::|["'], ?)(\d{4,5})\b/m;

/** What a client did in one setting with one set of replies. */
export interface Attempt extends ClientLesson {
  readonly trial: ClientTrial;
  /** The replies that it was given. */
  readonly given: Replies;
  /** The wording of those replies, if it is one of the usual ones. */
  readonly wording: Wording | undefined;
}

export interface Study {
  /** The attempt that showed the most, among those with the protocol's replies. */
  readonly protocol: Attempt;
  /** The attempt that showed the most, with any replies. */
  readonly best: Attempt;
  /** The board files that the client crashed for want of, and that later attempts gave it. */
  readonly missing: readonly string[];
  readonly obstacle?: Obstacle;
}

const STRENGTH = { repeats: 2, says: 3, records: 4 };

function strengthOf({ evidence, traces }: Attempt): number {
  const { run, didCrash } = traces.hit;
  // A run with no crash says more than one that crashed, perhaps only for want of a board file.
  return evidence ? STRENGTH[evidence] : (Number(run.didFire) + Number(!didCrash)) / 2;
}

function strongest(attempts: readonly Attempt[]): Attempt {
  return attempts.reduce((best, next) => (strengthOf(next) > strengthOf(best) ? next : best));
}

export async function studyClient(project: Project, needsAdvice: boolean): Promise<Study> {
  const attempts: Attempt[] = [];
  const protocol = (): Attempt => strongest(attempts.filter(({ given }) => given === PROTOCOL_REPLIES));
  const isDone = (): boolean => attempts.some(({ evidence, isStuck }) => evidence === "records" || isStuck);
  const known = (setting: ClientTrial): ClientTrial => ({
    ...setting,
    habits: { ...setting.habits, neverExits: attempts.some(({ neverExits }) => neverExits) },
  });

  async function attempt(setting: ClientTrial, given: Replies, wording?: Wording): Promise<void> {
    if (isDone()) return;
    const trial = known(setting);
    // If the client is already known to read such replies, further runs are worthwhile only to find a record.
    const isRead = attempts.some(
      (earlier) => earlier.evidence && (earlier.given === given || earlier.evidence === "says"),
    );
    attempts.push({ ...(await tryReplies(trial, given, isRead ? "records" : undefined)), trial, given, wording });
  }

  const [layout] = layoutsOf(project.folder, project.board);
  const alone: ClientTrial = { project, layout, habits: { isUnknown: true }, hasServer: false };
  await attempt(alone, PROTOCOL_REPLIES);
  const first = protocol().traces.hit;
  const missing = layout.absent.filter((name) => first.didCrash && first.run.program.output.stderr.includes(name));
  const beside = isDone() ? undefined : await besideItsServer(alone);
  const furnished = { ...(beside ?? alone), layout: withRecord((beside ?? alone).layout) ?? (beside ?? alone).layout };
  if (beside || furnished.layout !== layout) await attempt(furnished, PROTOCOL_REPLIES);
  const { run } = protocol().traces.hit;
  if (!run.didFire)
    throw new CannotCheck(
      run.wasSlow ? "slow" : run.didHang ? "hung" : run.program.couldNotLoad ? "broken" : "misfire",
      explainMisfire(run, alone, TRACED_CELL),
    );

  // A client that fires alone is tried alone first, which takes half as many processes.
  const firesAlone = first.run.didFire;
  const plainest = { ...furnished, hasServer: furnished.hasServer && !firesAlone };
  const own = beside && !isDone() ? await ownReplies(protocol(), beside) : undefined;
  if (beside && own && !isProtocol(own)) {
    await attempt(plainest, own);
    if (firesAlone || furnished.layout !== beside.layout) await attempt(beside, own);
  }
  const onItsPort = beside && !isDone() ? await onNamedPort(beside) : undefined;
  if (onItsPort?.ok === false)
    return {
      protocol: protocol(),
      best: strongest(attempts),
      missing,
      obstacle: { code: "busy", message: onItsPort.message },
    };
  if (onItsPort) await attempt(onItsPort.value, own ?? PROTOCOL_REPLIES);

  // If we know its own server's replies, it is enough that the client echoes them. If not, we try the usual wordings
  // until it says something in its own words.
  const enough = own ? STRENGTH.repeats : STRENGTH.says;
  for (const wording of OTHER_WORDINGS) {
    if (isDone() || strengthOf(strongest(attempts)) >= enough) break;
    const replies = repliesIn(wording);
    // When no advice is wanted, only a record matters, and a single run with a hit shows whether it writes any file.
    const isScreened = !needsAdvice && !plainest.hasServer;
    if (!isScreened || (await traceReply(known(plainest), replies.hit)).files.length > 0)
      await attempt(plainest, replies, wording);
  }
  return { protocol: protocol(), best: strongest(attempts), missing };
}

function isProtocol(replies: Replies): boolean {
  const words = ({ miss, hit }: Replies): string =>
    [miss, hit].map((reply) => describeReply(reply).replace("200 ", "")).join();
  return words(replies) === words(PROTOCOL_REPLIES);
}

/** The same trial with the student's own server running. Returns undefined if there is none that starts. */
async function besideItsServer(trial: ClientTrial): Promise<ClientTrial | undefined> {
  const { project } = trial;
  const { stage } = await openingStage(project, layoutsOf(project.folder, project.board));
  const server = await stage.use(async () => stage.server);
  const serverPort = server?.choseItsPort ? server.port : project.serverPort;
  return server && { ...trial, project: { ...project, serverPort }, layout: stage.layout, hasServer: true };
}

/** The replies that its own server gives to its own request. */
async function ownReplies({ trial, traces }: Attempt, { project }: ClientTrial): Promise<Replies | undefined> {
  const form = await requestFormOfClient(trial, traces.hit.run.requests);
  const forms = form ? [form, ...USUAL_FORMS] : USUAL_FORMS;
  return (await learnServer(project, layoutsOf(project.folder, project.board), forms))?.replies;
}

/** If the request names x and y, their places in it are plain. Otherwise two more runs are needed to find them. */
async function requestFormOfClient(
  { project, layout, hasServer }: ClientTrial,
  requests: readonly string[],
): Promise<RequestForm | undefined> {
  const named = requests
    .map((text) => generalize(text, TRACED_CELL))
    .find((form) => form.includes(X) && form.includes(Y));
  if (named) return named;
  const habits = await new Stage(project, layout, ANY_FLEET).use(async (stage) => {
    if (hasServer) await stage.startServerBeside();
    return learnHabits(stage);
  });
  return habits.ok ? habits.value.form : undefined;
}

/** Some clients pass each result on to their own server, at a port that is written into them. */
async function onNamedPort(trial: ClientTrial): Promise<Result<ClientTrial> | undefined> {
  const { project } = trial;
  const port = Number(LOCAL_PORT.exec(sourceOf(project.folder, project.client ?? ""))?.[1]);
  if (!port || port > 65535 || project.serverPort || port === project.clientPort) return undefined;
  if (!project.mayChoosePort) throw new CannotCheck("own-port", `Your client may need its own server on port ${port}.`);
  const isFree = await expectFree(port, "").then(Boolean, () => false);
  if (!isFree)
    return refuse("busy", `Your client may need its own server on port ${port}, which another program is using.`);
  return accept({ ...trial, project: { ...project, serverPort: port } });
}
