import { type Contestant, type Protocol, shownName } from "@battleship/core";
import type { VNode } from "preact";

const PROTOCOL_NAMES: Record<Protocol, string> = { tcp: "TCP", http: "HTTP", bot: "BOT" };

export function Badge({ protocol }: { readonly protocol: Protocol }): VNode {
  return <span class={`badge ${protocol}`}>{PROTOCOL_NAMES[protocol]}</span>;
}

/** A name that a user chose. It stays on one line, and a right-to-left name does not reorder the words around it. */
export function Name({ name }: { readonly name: string }): VNode {
  return (
    <bdi class="name" title={name}>
      {shownName(name)}
    </bdi>
  );
}

export function PlayerName({ name, protocol }: Contestant): VNode {
  return (
    <span class="player">
      <Name name={name} />
      <Badge protocol={protocol} />
    </span>
  );
}
