// `admin status`, `seats` and `kick` concern seats that may be in any gateway's memory. So the gateway that gets such a
// request sends it to all gateways, itself included, and joins their answers.
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import type { AdminSeat, AdminStatus } from "@battleship/client/admin-contract";
import { refuse } from "@battleship/core";
import { type HttpContext, makeAnswering } from "@battleship/http";
import { type Answer, errorAnswer, jsonAnswer, NO_CONTENT, NO_DATABASE } from "@battleship/http/wire";
import { NOT_HERE } from "@battleship/hub";
import { authorityOf } from "@battleship/sockets";
import type { Member } from "@battleship/store/postgres";
import type { Request, Response } from "express";
import type { SiteMember } from "./site-member.ts";

const ANSWER_MS = 5000;
const DATABASE_MS = 3000;

interface Heard {
  readonly member: Member;
  /** 0 if it could not be reached. */
  readonly status: number;
  readonly body: string;
}

export function isForAllGateways({ method, path }: Request): boolean {
  if (method === "DELETE") return /^\/api\/admin\/seats\/[^/]+\/?$/i.test(path);
  return method === "GET" && /^\/api\/admin\/(status|seats)\/?$/i.test(path);
}

export async function gatherFromAll(
  self: SiteMember,
  context: HttpContext,
  request: Request,
  response: Response,
): Promise<void> {
  const { keeper, peers } = self;
  async function hear(member: Member): Promise<Heard> {
    const late = sleep(ANSWER_MS, "broken" as const, { ref: false });
    const answer = await Promise.race([peers.forward(request, member), late]);
    const unheard = { member, status: 0, body: "" };
    if (typeof answer === "string") return unheard;
    const decode = (bytes: Buffer): string => String(answer.headers["content-encoding"] ? gunzipSync(bytes) : bytes);
    return buffer(answer).then(
      (bytes) => ({ member, status: answer.statusCode ?? 0, body: decode(bytes) }),
      () => unheard,
    );
  }
  const { reply, deny } = makeAnswering(context);
  // Players' requests wait for the database, but an operator is asking in order to learn what is wrong.
  const refreshed = await Promise.race([keeper.refresh(), sleep(DATABASE_MS, "late" as const, { ref: false })]);
  if (refreshed === "late") return deny(request, response, NO_DATABASE);
  const heard = await Promise.all([...keeper.overview.members.values()].filter(({ isLive }) => isLive).map(hear));
  reply(response, join(self, request, heard));
}

function join(self: SiteMember, { method, path }: Request, heard: readonly Heard[]): Answer {
  if (heard.some(({ status }) => status === 204)) return NO_CONTENT;
  const own = heard.find(({ member }) => member.id === self.membership.session.id);
  if (own?.status === 200 && /status/i.test(path)) return jsonAnswer(200, joinStatus(self, own, heard));
  const silent = heard.find(({ status }) => status === 0 || status >= 500);
  if (silent || !own) {
    return errorAnswer(
      refuse(
        "no-owner",
        `the gateway at ${silent ? authorityOf(silent.member) : "this address"} does not answer; try again`,
      ),
    );
  }
  // The seats of a shard with no owner are in no gateway's memory.
  if (!self.keeper.overview.isSettled) return errorAnswer(NOT_HERE);
  const refused = method === "DELETE" ? own : heard.find(({ status }) => status !== 200);
  if (refused) return jsonAnswer(refused.status, JSON.parse(refused.body));
  return jsonAnswer(200, { seats: heard.flatMap(({ body }): AdminSeat[] => JSON.parse(body).seats) });
}

function joinStatus({ keeper }: SiteMember, own: Heard, heard: readonly Heard[]): AdminStatus {
  const statusOf = ({ status, body }: Heard): AdminStatus | undefined =>
    status === 200 ? JSON.parse(body) : undefined;
  const gateways = heard.map((one) => ({
    address: authorityOf(one.member),
    shards: keeper.overview.survey.owners.filter((owner) => owner === one.member.id).length,
    draining: one.member.isDraining,
    reachable: one.status === 200,
    isThis: one === own,
  }));
  return { ...JSON.parse(own.body), matches: heard.flatMap((one) => statusOf(one)?.matches ?? []), gateways };
}
