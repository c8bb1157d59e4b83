/** Whether the page has one column, as on a phone. The width is the one in tournament.css. */
export function isNarrow(): boolean {
  return matchMedia("(max-width: 62rem)").matches;
}
