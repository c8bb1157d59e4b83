import type { VNode } from "preact";
import { GettingTheCommand } from "../join-guide.tsx";
import { GATEWAY, linkTo } from "../route.ts";
import { shellWord } from "../shell-word.ts";
import { useRoomInfo } from "../use-room-info.ts";

export function HowToJoin({ tournament, isFull }: { readonly tournament: string; readonly isFull: boolean }): VNode {
  const tcpPort = useRoomInfo()?.tcpPort;
  return (
    <section class="card stack join">
      <h2>Join with your entry code</h2>
      <dl>
        <dt>10×10 programs</dt>
        <dd>
          <code>{`battleship run --gateway ${shellWord(GATEWAY.href)} --entry YOUR-CODE`}</code>
        </dd>
        <dt>CSE 132 clients</dt>
        <dd>
          Connect to <code>{GATEWAY.hostname}</code>, port <code>{tcpPort}</code>, with the code as your name
        </dd>
        <dt>By hand</dt>
        <dd>
          <a href={linkTo("play", { tournament })}>{GATEWAY.href + linkTo("play")}</a>
        </dd>
      </dl>
      {isFull && <GettingTheCommand />}
    </section>
  );
}
