import { ALL_SHARDS } from "@battleship/hub";
import { LEASE_MS, type Member, type Survey } from "@battleship/store/postgres";

/** A gateway whose session is gone may not know it, and go on answering for so long. It may also connect again. */
const GRACE_MS = LEASE_MS;
/** After the database has been away, all gateways must connect again, and the first must not rob the rest. */
const CALM_MS = 3000;

/** What one gateway knows of its site: the latest survey, and for how long things have been as they are. */
export class Overview {
  survey: Survey;
  /** The gateways that are there, or may be about to come back. */
  members = new Map<number, Member>();
  /** The shards that no such gateway owns, with how long that has been so. */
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

  /** One that has joined since the last survey is not known yet, and is not lost. */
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
