// What an operator can get wrong between gateways, and would otherwise find out only from puzzled players.
import { hashSecret } from "@battleship/hub";
import { authorityOf } from "@battleship/sockets";
import type { Member } from "@battleship/store/postgres";
import type { Settings } from "../settings.ts";
import type { SiteMember } from "./site-member.ts";

/** A hash of each setting that must be the same on all gateways, by its flag. */
export function sharedSettingsOf({
  password,
  adminToken,
  rooms = [],
  retainDays,
  limits = {},
}: Settings): Record<string, string> {
  const settings = {
    "--password": password,
    "--admin-token": adminToken,
    "--rooms": rooms.map((room) => ({ ...room, tcpPort: undefined })),
    "--retain": retainDays,
    "--turn-timeout": limits.turnMs,
    "--resume-timeout": limits.resumeMs,
  };
  return Object.fromEntries(
    Object.entries(settings).map(([flag, value]) => [flag, hashSecret(JSON.stringify([value]))]),
  );
}

/** Checks each other gateway once. It waits until that gateway owns a shard, which shows that it is serving. */
export function warnOfMismatches({ keeper, peers, membership, control }: SiteMember): void {
  const { log } = control.hub;
  const seen = new Set([membership.session.id]);

  async function lookAt(member: Member): Promise<void> {
    const own = keeper.overview.members.get(membership.session.id)?.settings ?? {};
    const flags = Object.keys(own).filter((flag) => member.settings[flag] !== own[flag]);
    const other = `the gateway at ${authorityOf(member)}`;
    if (flags.length > 0) log.warn(`${other} has another ${flags.join(" and ")}. Give all gateways of a site the same`);
    if (!(await peers.ask(member)))
      log.warn(`${other} cannot be reached from here. Check its --advertise, and the firewall`);
  }

  keeper.surveys.subscribe(() => {
    const { members, survey } = keeper.overview;
    for (const member of members.values()) {
      if (seen.has(member.id) || !member.isLive || !survey.owners.includes(member.id)) continue;
      seen.add(member.id);
      void lookAt(member);
    }
  });
}
