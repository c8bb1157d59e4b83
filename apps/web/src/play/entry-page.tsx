import { drawFleet } from "@battleship/boards";
import { type EntryState, getEntry, getRoom, hasMoreToPlay, takeSeat } from "@battleship/client";
import { CLASSIC, counted, ordinal, randomFleet } from "@battleship/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Name } from "../names.tsx";
import { PageNotice, Reconnecting, Trouble } from "../notices.tsx";
import { GATEWAY, linkTo } from "../route.ts";
import { tabStore } from "../storage.ts";
import { useAction } from "../use-action.ts";
import { usePolled } from "../use-polled.ts";
import { codeKey, EntryForm } from "./entry-form.tsx";
import { FleetEditor } from "./fleet-editor.tsx";
import { tokenOf, useKeptSeat } from "./kept-seats.ts";
import { Seated } from "./seated.tsx";

const POLL_MS = 2000;

/** Plays an entrant's matches one after another, each with a fleet of its own, and ends with their place. */
export function EntryPage({ tournament }: { readonly tournament: string }): VNode {
  const { kept, sit, standUp } = useKeptSeat({ tournament });
  const [, setForgotten] = useState<unknown>();
  const [news, setNews] = useState(0);
  const code = tabStore.get(codeKey(tournament));
  // Even with no code the page asks the gateway something, so that the form can tell when an outage is over.
  const ask = (): Promise<EntryState | []> => (code ? getEntry(GATEWAY, code) : getRoom(GATEWAY).then(() => []));
  const { value, isAway, refusal } = usePolled(ask, POLL_MS, code, `${kept?.token} ${news}`);
  const entry = Array.isArray(value) ? undefined : value;
  const isDone = entry !== undefined && !hasMoreToPlay(entry);

  if (kept) {
    const waitingFor =
      entry?.status === "open" ? (
        <>
          <Name name={entry.title} /> has not started yet. Keep this page open.
        </>
      ) : (
        "You face the next entrant who is present and owes you a match."
      );
    return (
      <Seated
        key={kept.token}
        kept={kept}
        waitingFor={waitingFor}
        onward={isDone ? "See your place" : "Next match"}
        isDone={isDone}
        onEnded={() => setNews(news + 1)}
        onDone={standUp}
      >
        {entry && <Score {...entry} />}
      </Seated>
    );
  }
  if (!code || refusal) {
    return (
      <div class="narrow">
        <EntryForm heard={value} cause={refusal?.message} />
      </div>
    );
  }
  if (!entry) return <PageNotice isBusy title={isAway ? "Reconnecting…" : "Finding your entry…"} />;

  function forgetCode(): void {
    tabStore.set(codeKey(tournament), undefined);
    setForgotten({});
  }
  return (
    <div class="stack stage">
      <Reconnecting when={isAway} />
      {isDone ? (
        <Place {...entry} />
      ) : (
        <Ready code={code} entry={entry} onSeat={(token) => sit({ token, tournament })} />
      )}
      <button type="button" class="aside" onClick={forgetCode}>
        Use another code
      </button>
    </div>
  );
}

function Score({ name, title, won, lost, owed }: EntryState): VNode {
  return (
    <p class="quiet perishable">
      <b>
        <Name name={name} />
      </b>{" "}
      in <Name name={title} />: {won} won, {lost} lost, {counted(owed, "match", "matches")} to play.
    </p>
  );
}

function Ready({
  code,
  entry,
  onSeat,
}: {
  readonly code: string;
  readonly entry: EntryState;
  onSeat(token: string): void;
}): VNode {
  // The end of a match shows its fleets to everyone, so each match begins with a new one.
  const [fleet, setFleet] = useState(() => randomFleet(CLASSIC, Math.random));
  const starting = useAction(entry);
  const start = (): void =>
    starting.run(async () => onSeat(tokenOf(await takeSeat(GATEWAY, { entry: code, board: drawFleet(fleet) }))));
  const isElsewhere = entry.presence === "playing";
  const isPaused = entry.draining && !isElsewhere;
  return (
    <>
      <header class="headline">
        <h1>{isElsewhere ? "Your match is under way" : "Place your ships"}</h1>
        <Score {...entry} />
      </header>
      <div class="sides">
        {!isElsewhere && <FleetEditor fleet={fleet} onChange={setFleet} />}
        <section class="card stack ready">
          <p>
            {isElsewhere
              ? "Another tab or program has this entry's match. If you take it over, that one loses the seat."
              : "Once you are ready, a match may start at any moment. Running out of time on a turn loses it."}
          </p>
          <Trouble what="Not started" cause={starting.trouble} />
          <p class="alert" role="status">
            {isPaused && "The gateway is about to restart, and starts no match until it is back."}
          </p>
          <button type="button" class="primary" disabled={starting.isPending || isPaused} onClick={start}>
            {isElsewhere ? "Take over the match" : "Ready"}
          </button>
        </section>
      </div>
    </>
  );
}

function Place({ tournament, title, status, name, place, of, won, lost, withdrawn }: EntryState): VNode {
  const rank = `${ordinal(place)} of ${of}`;
  const isFinal = status === "finished";
  return (
    <section class="page-notice perishable" role="status">
      <span class={won > 0 ? `medal place-${place}` : "medal"}>{place}</span>
      <h1>{isFinal ? `You finished ${rank}` : `You are ${rank} so far`}</h1>
      <p class="quiet">
        <Name name={name} /> won {won} and lost {lost} in <Name name={title} />.{" "}
        {withdrawn
          ? "This entry has been withdrawn."
          : !isFinal && "You owe no more matches, but others are still playing."}
      </p>
      <a class="button primary" href={linkTo(`tournament/${tournament}`)}>
        See the standings
      </a>
    </section>
  );
}
