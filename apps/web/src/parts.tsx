import type { Contestant, Protocol } from "@battleship/core";
import type { ComponentChildren, VNode } from "preact";

const PROTOCOL_NAMES: Record<Protocol, string> = { tcp: "TCP", http: "HTTP", bot: "BOT" };

export function Badge({ protocol }: { readonly protocol: Protocol }): VNode {
  return <span class={`badge ${protocol}`}>{PROTOCOL_NAMES[protocol]}</span>;
}

export function PlayerName({ name, protocol }: Contestant): VNode {
  return (
    <span class="player">
      <bdi>{name || "(no name)"}</bdi>
      <Badge protocol={protocol} />
    </span>
  );
}

/** A whole-page state: empty, waiting or not found. */
export function Interlude(props: {
  readonly title: string;
  readonly isBusy?: boolean;
  readonly children?: ComponentChildren;
}): VNode {
  return (
    <section class="interlude" role="status">
      <span class={props.isBusy ? "sonar busy" : "sonar"} />
      <h1>{props.title}</h1>
      {props.children}
    </section>
  );
}

export function Reconnecting({ when }: { readonly when: boolean }): VNode {
  return (
    <p class="alert" role="status">
      {when && "The gateway is not answering. Reconnecting…"}
    </p>
  );
}

/** A one-field form that hands over its text. */
export function Ask(props: {
  readonly label: string;
  readonly action: string;
  readonly isSecret?: boolean;
  onAnswer(text: string): void;
}): VNode {
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        props.onAnswer(String(new FormData(event.currentTarget).get("text")));
        event.currentTarget.reset();
      }}
    >
      <input
        name="text"
        {...(props.isSecret ? { type: "password" } : { type: "text" })}
        aria-label={props.label}
        placeholder={props.label}
        autocomplete="off"
        required
      />
      <button type="submit">{props.action}</button>
    </form>
  );
}
