import { drawFleet } from "@battleship/boards";
import { getRoom, type Seat, takeSeat } from "@battleship/client";
import { CLASSIC, messageOf, randomFleet } from "@battleship/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { GATEWAY } from "../route.ts";
import { usePolled } from "../use-polled.ts";
import { Shipyard } from "./shipyard.tsx";

const NAME_KEY = "battleship.name";

export function Setup({ room, onSeat }: { readonly room: string | undefined; onSeat(seat: Seat): void }): VNode {
  const [fleet, setFleet] = useState(() => randomFleet(CLASSIC, Math.random));
  const [request, setRequest] = useState<{ isPending?: boolean; trouble?: string }>({});
  const strategies = usePolled(() => getRoom(GATEWAY, room), 30_000, room).value?.strategies ?? [];

  function start(form: FormData): void {
    const [name = "", vs, inRoom] = ["name", "vs", "room"].map((field) => String(form.get(field) ?? "") || undefined);
    localStorage.setItem(NAME_KEY, name);
    setRequest({ isPending: true });
    const options = { name: name || "browser player", vs, room: inRoom, board: drawFleet(fleet), attended: true };
    takeSeat(GATEWAY, options).then(onSeat, (error) => setRequest({ trouble: messageOf(error) }));
  }

  return (
    <div class="stack stage">
      <header class="headline">
        <h1>Place your ships</h1>
        <p class="quiet">Ships may touch. With a keyboard: arrow keys to move, Enter to pick.</p>
      </header>
      <div class="sides">
        <Shipyard fleet={fleet} onChange={setFleet} />
        <form
          class="card stack"
          onSubmit={(event) => {
            event.preventDefault();
            start(new FormData(event.currentTarget));
          }}
        >
          <label class="stack field">
            Your name
            <input name="name" defaultValue={localStorage.getItem(NAME_KEY) ?? ""} placeholder="browser player" />
          </label>
          <fieldset class="stack field">
            <legend>Opponent</legend>
            {["", ...strategies].map((vs) => (
              <label key={vs} class="choice">
                <input type="radio" name="vs" value={vs} defaultChecked={vs === ""} />
                {vs ? `The ${vs} bot` : "The next person or program to join"}
              </label>
            ))}
          </fieldset>
          <label class="stack field">
            Room
            <input name="room" defaultValue={room} placeholder="Empty for the public room" />
          </label>
          <p class="alert" role="alert">
            {request.trouble}
          </p>
          <button type="submit" class="primary" disabled={request.isPending}>
            Start
          </button>
        </form>
      </div>
    </div>
  );
}
