import { getRoom } from "@battleship/client";
import { isClassic } from "@battleship/core";
import type { VNode } from "preact";
import { Badge } from "./parts.tsx";
import { GATEWAY } from "./route.ts";
import { usePolled } from "./use-polled.ts";

/** A room's name comes from a link that anyone can make, and these lines get pasted into shells. */
function roomFlag(room: string | undefined): string {
  if (!room) return "";
  return /^\w[\w.-]*$/.test(room) ? ` --room ${room}` : " --room NAME";
}

export function JoinGuide({ room }: { readonly room: string | undefined }): VNode | null {
  const info = usePolled(() => getRoom(GATEWAY, room), 30_000, room).value;
  if (!info) return null;
  const { rules, tcpPort, isOwnPort } = info;
  const option = isOwnPort ? "" : `?${new URLSearchParams({ room: room ?? "" })}`;
  return (
    <section class="stack">
      <h2>Bring your own program</h2>
      <div class="sides">
        <article class="card stack">
          <h3>
            <Badge protocol="tcp" /> CSE 132 clients
          </h3>
          <p>
            Connect to <code>{GATEWAY.hostname}</code>, port <code>{tcpPort}</code>. The password is{" "}
            <code>xyzzy{option}</code>, unless the operator has set another.
          </p>
          <pre>{`battleship bot --tcp ${GATEWAY.hostname}:${tcpPort}${isOwnPort ? "" : roomFlag(room)}`}</pre>
        </article>
        <article class="card stack">
          <h3>
            <Badge protocol="http" /> 10×10 clients and servers
          </h3>
          {isClassic(rules) ? (
            <>
              <p>
                In the folder with your server and client, this starts both and plays. To start them yourself, say{" "}
                <code>join</code> in place of <code>run</code>, and fire at the port that it prints.
              </p>
              <pre>{`battleship run --gateway ${GATEWAY.href}${roomFlag(room)}`}</pre>
            </>
          ) : (
            <p>
              This room plays {rules.rows}×{rules.cols} with {rules.ships.length} ships, so only TCP players can enter.
            </p>
          )}
        </article>
      </div>
    </section>
  );
}
