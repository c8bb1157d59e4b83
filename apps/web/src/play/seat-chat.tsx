import type { Seat } from "@battleship/client";
import type { ChatLine } from "@battleship/core";
import { ChatLog } from "@battleship/ui";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Trouble } from "../notices.tsx";
import { useAction } from "../use-action.ts";

interface SeatChatProps {
  readonly seat: Seat;
  readonly lines: readonly ChatLine[];
  readonly isClosed: boolean;
  /** Changes whenever the gateway has answered. */
  readonly heard: unknown;
}

/** A line leaves the box only once the gateway has it. */
export function SeatChat({ seat, lines, isClosed, heard }: SeatChatProps): VNode {
  const [draft, setDraft] = useState("");
  const sending = useAction(heard);

  async function send(): Promise<void> {
    await seat.say(draft);
    // More may have been typed while it was on its way.
    setDraft((typed) => (typed.startsWith(draft) ? typed.slice(draft.length) : typed));
  }

  return (
    <section class="card stack chat">
      {(lines.length > 0 || !isClosed) && <ChatLog lines={lines} />}
      {isClosed ? (
        <p class="quiet">
          Chat has closed.
          {draft && (
            <>
              {" "}
              Not sent: <bdi>{draft}</bdi>
            </>
          )}
        </p>
      ) : (
        <form
          class="row ask"
          onSubmit={(event) => {
            event.preventDefault();
            if (draft.trim()) sending.run(send);
          }}
        >
          <input
            aria-label="Say something"
            placeholder="Say something"
            autocomplete="off"
            value={draft}
            onInput={(event) => {
              setDraft(event.currentTarget.value);
              sending.clear();
            }}
          />
          <button type="submit">Send</button>
        </form>
      )}
      {!isClosed && <Trouble what="Not sent" cause={sending.trouble} />}
    </section>
  );
}
