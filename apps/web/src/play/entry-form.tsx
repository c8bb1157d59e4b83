import { getEntry } from "@battleship/client";
import type { VNode } from "preact";
import { Ask } from "../ask.tsx";
import { Trouble } from "../notices.tsx";
import { GATEWAY, goTo, linkTo } from "../route.ts";
import { tabStore } from "../storage.ts";
import { useAction } from "../use-action.ts";

/** A code is someone's identity, so only the tab keeps it, and it is never in an address. */
export const codeKey = (tournament: string): string => `entry:${tournament}`;

/** Finds the code's tournament, and goes to its Play page. */
export async function enterWith(code: string): Promise<void> {
  const { tournament } = await getEntry(GATEWAY, code);
  tabStore.set(codeKey(tournament), code);
  goTo(linkTo("play", { tournament }));
}

export function EntryForm({ heard, cause }: { readonly heard: unknown; readonly cause?: string | undefined }): VNode {
  const entering = useAction(heard);
  return (
    <section class="card stack">
      <h2>Playing in a tournament?</h2>
      <Ask
        label="Entry code"
        action="Enter"
        onAnswer={(code) => entering.run(() => enterWith(code))}
        onInput={entering.clear}
      />
      <Trouble what="Not entered" cause={entering.trouble ?? cause} />
    </section>
  );
}
