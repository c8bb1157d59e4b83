import type { MatchFilter } from "@battleship/client";
import { useEffect, useState } from "preact/hooks";

/** The gateway that served this page, wherever a proxy has put it. */
export const GATEWAY = new URL(".", location.href);

/** The room or the tournament that a page is about, which its links keep. With neither, it is the public room. */
export type Where = Pick<MatchFilter, "room" | "tournament">;

/** The route lives after the `#`, so that a room's secret name is never sent with a page request. */
export interface Route {
  readonly page: string;
  readonly id: string | undefined;
  readonly where: Where;
  /** In a replay, how many shots have been fired. */
  readonly shot: number | undefined;
  /** Which part of a tournament is shown. */
  readonly view: string | undefined;
}

export function linkTo(path: string, query: Where & { shot?: number | undefined; view?: string } = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, `${value}`]],
  );
  return `#/${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

function readRoute(): Route {
  const [path = "", search] = location.hash.split("?");
  const [, page = "", id] = path.split("/");
  const query = new URLSearchParams(search);
  const shot = query.get("shot") ?? "";
  const tournament = (page === "tournament" ? id : query.get("tournament")) || undefined;
  const where = tournament ? { tournament } : { room: query.get("room") || undefined };
  return { page, id, where, shot: /^\d+$/.test(shot) ? Number(shot) : undefined, view: query.get("view") ?? undefined };
}

/** Gives a new object each time a link is opened, even a link to the address that is already shown. */
export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const follow = (): void => setRoute(readRoute());
    // Unlike `hashchange`, this also comes when a link to the present address is opened.
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  return route;
}

/** The lobby of a room, or a tournament's own page. */
export function homeOf(where: Where): string {
  return where.tournament ? linkTo(`tournament/${where.tournament}`) : linkTo("", where);
}

/** Opens a link, and draws the page anew even if that is its present address. */
export function goTo(link: string): void {
  location.assign(link);
  dispatchEvent(new PopStateEvent("popstate"));
}
