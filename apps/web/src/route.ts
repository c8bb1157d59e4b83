import { useEffect, useState } from "preact/hooks";

/** The gateway that served this page, wherever a proxy has put it. */
export const GATEWAY = new URL(".", location.href);

/** The route lives after the `#`, so that a room's secret name is never sent with a page request. */
export interface Route {
  readonly page: string;
  readonly id: string | undefined;
  readonly room: string | undefined;
  /** In a replay, how many shots have been fired. */
  readonly shot: number | undefined;
}

export function linkTo(path: string, query: { room?: string | undefined; shot?: number | undefined } = {}): string {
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
  return { page, id, room: query.get("room") || undefined, shot: /^\d+$/.test(shot) ? Number(shot) : undefined };
}

/** Gives a new object at each visit, also to the address that is already shown. */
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
