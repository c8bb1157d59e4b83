import type { RoomInfo } from "@battleship/client";
import { counted, isClassic, type Rules } from "@battleship/core";
import type { VNode } from "preact";
import { Badge } from "./names.tsx";
import { shellWord } from "./shell-word.ts";
import { addressToShare } from "./use-room-info.ts";

export function onlyTcp({ rows, cols, ships }: Rules): string {
  return `This room plays ${rows}×${cols} with ${counted(ships.length, "ship")}, so only TCP players can enter.`;
}

export function GettingTheCommand(): VNode {
  return (
    <p class="quiet small">
      No <code>battleship</code> command yet? With Node 20.19 or later, run <code>npm install -g .</code> in a clone of
      this gateway's source, or <code>npm install -g FILE.tgz</code> on a package from its operator.
    </p>
  );
}

export function JoinGuide({ room, info }: { readonly room: string | undefined; readonly info: RoomInfo }): VNode {
  const { rules, tcpPort, isOwnPort } = info;
  const gateway = addressToShare(info);
  const option = isOwnPort ? "" : `?${new URLSearchParams({ room: room ?? "" })}`;
  const roomFlag = room ? ` --room ${shellWord(room)}` : "";
  return (
    <section class="stack">
      <h2>Bring your own program</h2>
      <div class="sides">
        <article class="card stack">
          <h3>
            <Badge protocol="tcp" /> CSE 132 clients
          </h3>
          <p>
            Connect to <code>{gateway.hostname}</code>, port <code>{tcpPort}</code>. The password is{" "}
            <code>xyzzy{option}</code>, unless the operator has set another.
          </p>
          <pre>{`battleship bot --tcp ${shellWord(`${gateway.hostname}:${tcpPort}`)}${isOwnPort ? "" : roomFlag}`}</pre>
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
              <pre>{`battleship run --gateway ${shellWord(gateway.href)}${roomFlag}`}</pre>
            </>
          ) : (
            <p>{onlyTcp(rules)}</p>
          )}
        </article>
      </div>
      <GettingTheCommand />
    </section>
  );
}
