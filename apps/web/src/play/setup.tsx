import { drawFleet } from "@battleship/boards";
import { getRoom, takeSeat } from "@battleship/client";
import { CLASSIC, isClassic, randomFleet } from "@battleship/core";
import { isMeantAsCode } from "@battleship/tournament";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { onlyTcp } from "../join-guide.tsx";
import { Reconnecting, Trouble } from "../notices.tsx";
import { GATEWAY } from "../route.ts";
import { browserStore } from "../storage.ts";
import { useAction } from "../use-action.ts";
import { usePolled } from "../use-polled.ts";
import { EntryForm, enterWith } from "./entry-form.tsx";
import { FleetEditor } from "./fleet-editor.tsx";
import { type KeptSeat, tokenOf } from "./kept-seats.ts";

const NAME_KEY = "name";

export function Setup({ room, onSeat }: { readonly room: string | undefined; onSeat(seat: KeptSeat): void }): VNode {
  const [fleet, setFleet] = useState(() => randomFleet(CLASSIC, Math.random));
  const [typedRoom, setTypedRoom] = useState<string>();
  const chosenRoom = typedRoom === undefined ? room : typedRoom.trim() || undefined;
  const { value: info, isAway } = usePolled(() => getRoom(GATEWAY, chosenRoom), 5000, chosenRoom);
  // The bots are the same in every room, so the list is kept and does not flicker while a room's name is typed.
  const strategies = useRef<readonly string[]>([]);
  strategies.current = info?.strategies ?? strategies.current;
  const starting = useAction(info);
  const whyNot = info && !isClassic(info.rules) ? onlyTcp(info.rules) : undefined;

  async function start(form: FormData): Promise<void> {
    const [name, vs] = ["name", "vs"].map((field) => String(form.get(field) ?? "").trim() || undefined);
    if (name && isMeantAsCode(name)) return enterWith(name);
    const options = { name: name ?? "browser player", vs, room: chosenRoom, board: drawFleet(fleet), attended: true };
    onSeat({ token: tokenOf(await takeSeat(GATEWAY, options)), room: chosenRoom });
  }

  return (
    <>
      <Reconnecting when={isAway} />
      <header class="headline">
        <h1>Place your ships</h1>
        <p class="quiet">
          Ships may touch.{" "}
          <span class="keys">With a keyboard: arrows to move, Enter to pick, Shift and an arrow to slide a ship.</span>
        </p>
      </header>
      <div class="sides">
        <FleetEditor fleet={fleet} onChange={setFleet} />
        <div class="stack">
          <form
            class="card stack"
            onInput={starting.clear}
            onSubmit={(event) => {
              event.preventDefault();
              const form = new FormData(event.currentTarget);
              starting.run(() => start(form));
            }}
          >
            <label class="stack field">
              Your name
              <input
                name="name"
                defaultValue={browserStore.get(NAME_KEY) ?? ""}
                placeholder="browser player"
                onInput={({ currentTarget: { value } }) =>
                  browserStore.set(NAME_KEY, isMeantAsCode(value) ? undefined : value)
                }
              />
            </label>
            <fieldset class="stack field">
              <legend>Opponent</legend>
              {["", ...strategies.current].map((vs) => (
                <label key={vs} class="choice">
                  <input type="radio" name="vs" value={vs} defaultChecked={vs === ""} />
                  {vs ? `The ${vs} bot` : "The next person or program to join"}
                </label>
              ))}
            </fieldset>
            <label class="stack field">
              Room
              <input
                name="room"
                value={typedRoom ?? room ?? ""}
                placeholder="Empty for the public room"
                autocapitalize="none"
                onInput={(event) => setTypedRoom(event.currentTarget.value)}
              />
            </label>
            <p class="alert" role="alert">
              {whyNot}
            </p>
            <Trouble what="Not started" cause={starting.trouble} />
            <button type="submit" class="primary" disabled={starting.isPending || whyNot !== undefined}>
              Start
            </button>
          </form>
          <EntryForm heard={info} />
        </div>
      </div>
    </>
  );
}
