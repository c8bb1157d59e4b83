import type { VNode } from "preact";
import { GettingTheCommand } from "../join-guide.tsx";
import { linkTo } from "../route.ts";
import { shellWord } from "../shell-word.ts";
import { addressToShare, useRoomInfo } from "../use-room-info.ts";

export function HowToJoin({ tournament, isFull }: { readonly tournament: string; readonly isFull: boolean }): VNode {
  const info = useRoomInfo();
  const gateway = addressToShare(info);
  return (
    <section class="card stack join">
      <h2>Join with your entry code</h2>
      <dl>
        <dt>10×10 programs</dt>
        <dd>
          <code>
            battleship run <span class="unbroken">--gateway</span> {shellWord(gateway.href)}{" "}
            <span class="unbroken">--entry YOUR-CODE</span>
          </code>
        </dd>
        <dt>CSE 132 clients</dt>
        <dd>
          Connect to <code>{gateway.hostname}</code>, port <code>{info?.tcpPort}</code>, with the code as your name and
          the usual password
        </dd>
        <dt>By hand</dt>
        <dd>
          <a href={linkTo("play", { tournament })}>{gateway.href + linkTo("play")}</a>
        </dd>
      </dl>
      {isFull && <GettingTheCommand />}
    </section>
  );
}
