import type { ComponentChildren, VNode } from "preact";

/** Fills the page while there is nothing else to show, such as while waiting or when something is not found. */
export function PageNotice(props: {
  readonly title: string;
  readonly isBusy?: boolean;
  readonly children?: ComponentChildren;
}): VNode {
  return (
    <section class="page-notice" role="status">
      <span class={props.isBusy ? "sonar busy" : "sonar"} />
      <h1>{props.title}</h1>
      {props.children}
    </section>
  );
}

/** While this warning shows, the theme fades every element of the class `perishable`, since it may be out of date. */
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
