import { type Contestant, type Protocol, shownName } from "@battleship/core";
import type { ComponentChildren, VNode } from "preact";

const PROTOCOL_NAMES: Record<Protocol, string> = { tcp: "TCP", http: "HTTP", bot: "BOT" };

export function Badge({ protocol }: { readonly protocol: Protocol }): VNode {
  return <span class={`badge ${protocol}`}>{PROTOCOL_NAMES[protocol]}</span>;
}

/** A name that somebody chose: it keeps to one line, and its direction does not turn the words around it. */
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

/** While it shows, all that has the class `perishable` fades. */
export function Reconnecting({ when }: { readonly when: boolean | undefined }): VNode {
  return (
    <p class="alert offline" role="status">
      {when && "The gateway is not answering. Reconnecting…"}
    </p>
  );
}

/** Says what did not happen and why, if there is a cause. */
export function Trouble({ what, cause }: { readonly what: string; readonly cause: string | undefined }): VNode {
  return (
    <p class="alert" role="alert">
      {cause && `${what}: ${cause.replace(/\.$/, "")}.`}
    </p>
  );
}

/** A one-field form that hands over its text, without the spaces around it. */
export function Ask(props: {
  readonly label: string;
  readonly action: string;
  readonly isSecret?: boolean;
  onAnswer(text: string): void;
  onInput?(): void;
}): VNode {
  return (
    <form
      class="row ask"
      onSubmit={(event) => {
        event.preventDefault();
        props.onAnswer(String(new FormData(event.currentTarget).get("text")).trim());
      }}
    >
      <input
        name="text"
        {...(props.isSecret ? { type: "password" } : { type: "text" })}
        aria-label={props.label}
        placeholder={props.label}
        autocomplete="off"
        autocapitalize="none"
        required
        onInput={props.onInput}
      />
      <button type="submit">{props.action}</button>
    </form>
  );
}
