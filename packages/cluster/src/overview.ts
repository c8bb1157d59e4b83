import { ALL_SHARDS } from "@battleship/hub";
import { LEASE_MS, type Member, type Survey } from "@battleship/store/postgres";

/** A gateway that has lost its database session may go on answering for this long, so its shards are left alone. */
const GRACE_MS = LEASE_MS;
/** After an outage of the database, the first gateway to reconnect waits this long before it takes others' shards. */
const CALM_MS = 3000;

/** What one gateway knows of its site: the latest survey, and for how long things have been as they are. */
export class Overview {
  survey: Survey;
  /** The gateways that are there, or may be about to come back. */
  members = new Map<number, Member>();
  /** The shards that none of `members` owns, each with the milliseconds for which it has had no owner. */
  orphans = new Map<number, number>();
  #absentSince = new Map<number, number>();
  #at: number;

  constructor(survey: Survey, now: number) {
    this.survey = survey;
    this.#at = now;
    this.update(survey, now, Number.NEGATIVE_INFINITY);
  }

  /** Whether every shard has an owner whose session is there. */
  get isSettled(): boolean {
    return ALL_SHARDS.every((shard) => this.ownerOf(shard)?.isLive);
  }

  /** Ids only grow, so an id above all those of the last survey is a gateway that has just joined, not a lost one. */
  hasLost(id: number): boolean {
    return !this.members.has(id) && id <= (this.survey.members.at(-1)?.id ?? 0);
  }

  ownerOf(shard: number): Member | undefined {
    return this.members.get(this.survey.owners[shard] ?? 0);
  }

  update(survey: Survey, now: number, reconnectedAt: number): void {
    const calmUntil = Math.max(reconnectedAt, now - survey.uptimeMs) + CALM_MS;
    const absent = survey.members.filter(({ isLive }) => !isLive);
    this.#absentSince = new Map(absent.map(({ id }) => [id, this.#absentSince.get(id) ?? now]));
    const isGone = ({ id }: Member): boolean =>
      now >= Math.max(calmUntil, (this.#absentSince.get(id) ?? now) + GRACE_MS);
    this.survey = survey;
    this.members = new Map(survey.members.filter((member) => !isGone(member)).map((member) => [member.id, member]));
    const orphans = ALL_SHARDS.filter((shard) => !this.ownerOf(shard));
    this.orphans = new Map(
      orphans.map((shard) => [shard, (this.orphans.get(shard) ?? this.#at - now) + now - this.#at]),
    );
    this.#at = now;
  }
}
