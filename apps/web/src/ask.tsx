import type { VNode } from "preact";

/** A form with one text field. `onAnswer` gets the text without the spaces around it. */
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
