import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../route.ts";
import { HeldSeats } from "./held-seats.tsx";
import { forget, type KeptSeat, keep, seatOfTab } from "./kept-seats.ts";
import { Seated } from "./seated.tsx";
import { Setup } from "./setup.tsx";

export function PlayPage({ room }: { readonly room: string | undefined }): VNode {
  const [kept, setKept] = useState(() => seatOfTab(room));

  function sit(taken: KeptSeat): void {
    keep(taken);
    // The room may have been changed in the form, and every link on the page must follow.
    if (taken.room === room) setKept(taken);
    else location.replace(linkTo("play", { room: taken.room }));
  }

  function standUp(left: KeptSeat): void {
    forget(left);
    setKept(undefined);
  }

  if (kept) return <Seated key={kept.token} kept={kept} onDone={() => standUp(kept)} />;
  return (
    <div class="stack stage">
      <HeldSeats onReturn={() => setKept(seatOfTab(room))} />
      <Setup room={room} onSeat={sit} />
    </div>
  );
}
