// How a student's board file is laid out, so that another fleet can be written in the same way.
import { drawFleet } from "@battleship/boards";
import { CLASSIC, type Fleet } from "@battleship/core";

/** A board file with its hundred cells taken out, so that any fleet can be written in the same form. */
export interface Form {
  /** The text before each cell, and last the text after them all. */
  readonly between: readonly string[];
  readonly water: string;
}

const CELL = /[^\s,;|[\]'"]/g;
const PLAIN_TEXT = drawFleet([]);
export const PLAIN: Form = { between: PLAIN_TEXT.split("_"), water: "_" };
/** The plain form with no line break after its last row. */
export const PLAIN_UNENDED: Form = { between: PLAIN_TEXT.trimEnd().split("_"), water: "_" };

export function drawInForm({ between, water }: Form, fleet: Fleet): string {
  const marks = drawFleet(fleet).replaceAll("\n", "").replaceAll("_", water);
  return between.map((text, cell) => text + marks.charAt(cell)).join("");
}

/** The hundred marks of a board file, row by row, whatever they are and however it is laid out. */
export function marksIn(text: string): string[] | undefined {
  return placesIn(text)?.map((place) => text.charAt(place));
}

/** The index in the text of each cell. Any mark counts, since each program has its own marks for hits and misses. */
function placesIn(text: string): number[] | undefined {
  const { rows, cols } = CLASSIC;
  const places = [...text.matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index: start }) => {
    const marks = [...line.matchAll(CELL)];
    const label = marks.slice(0, -cols).join("");
    const isHeading =
      /^.{0,3}(0123456789|12345678910|ABCDEFGHIJ)$|^\W*([-=+_])\2{10}/i.test(marks.join("")) &&
      marks.length !== rows * cols;
    const isRow = marks.length === rows * cols || (marks.length >= cols && /^(\d\d?|[A-J])?[.:)]?$/i.test(label));
    const cells = marks.length === rows * cols ? marks : marks.slice(-cols);
    return isRow && !isHeading ? cells.map(({ index }) => start + index) : [];
  });
  return places.length === rows * cols ? places : undefined;
}

export function formOf(text: string): Form | undefined {
  const places = placesIn(text);
  if (!places) return undefined;
  const marks = places.map((place) => text.charAt(place));
  const count = (mark: string): number => marks.filter((other) => other === mark).length;
  // Late in a game the misses outnumber the water, so `_` is taken for the water however few there are.
  const water = count("_") > 0 ? "_" : ([..."~.-0*O"].find((mark) => count(mark) > marks.length / 2) ?? "_");
  return { between: [-1, ...places].map((place, cell) => text.slice(place + 1, places[cell])), water };
}
