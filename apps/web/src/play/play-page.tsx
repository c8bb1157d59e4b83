import type { VNode } from "preact";
import { Name } from "../names.tsx";
import { HeldSeats } from "./held-seats.tsx";
import { useKeptSeat } from "./kept-seats.ts";
import { Seated } from "./seated.tsx";
import { Setup } from "./setup.tsx";

export function PlayPage({ room }: { readonly room: string | undefined }): VNode {
  const { kept, sit, standUp } = useKeptSeat({ room });
  if (!kept) {
    return (
      <div class="stack stage">
        <HeldSeats />
        <Setup room={room} onSeat={sit} />
      </div>
    );
  }
  const waitingFor = (
    <>
      You face whoever joins{" "}
      {room ? (
        <b>
          room <Name name={room} />
        </b>
      ) : (
        "the public room"
      )}{" "}
      next, by either protocol.
    </>
  );
  return <Seated key={kept.token} kept={kept} waitingFor={waitingFor} onward="Play again" onDone={standUp} />;
}
