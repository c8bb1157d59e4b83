import { accept, type Cell, type Result, refuse } from "@battleship/core";
import { type Statement, shipNamed, statementsOfWord } from "./statement.ts";

/** Beside these, "hit" and "miss" mean what they say. Any other word or number could turn the sense around. */
const HARMLESS_WORD =
  /^(ok|you|your|ve|i|my|the|a|an|it|s|that|this|was|is|has|have|been|got|and|at|on|shot|ship|enemy|opponent|direct|target|aircraft|boom|splash|nice|good|sorry|congratulations)$/;
const HARMLESS_PHRASE = /\b(not (yet )?sunk|try again)\b/gi;
/** `5,7`, `(5, 7)`, `x=5&y=7`: two numbers side by side. */
const TWO_NUMBERS =
  /(?<at>\b(?:at|on) )?\(?(?<axis>\b[xy][ =:]*)?(?<a>\d+)[ ,&]+(?<otherAxis>[xy][ =:]*)?(?<b>\d+)\)?/i;
/** In `hit=`, `"hit": ""` and `hit ✗`, the word is the name of a field with no readable value, and not a result. */
const FIELD_NAME = /\b(hit|miss|s[iu]nk)\b(?!["')\]]* ?([.,!;]|$|[:(&/-]* *\(?\w))/i;
const WIN = /\b(wins?|won|winner|victory|game.?over|you.lose|i.los[et]|all\b.{0,30}\b(sunk|destroyed|gone))\b/i;
/** Beside any of these, a word such as "win" may be the name of a field that says no. */
const NEGATION = /\b(not\b|false|none|null|miss|no(?! more| ships?)\b|(?<!')[nmf]\b)|n't|0/i;
const WIN_WITH_A_VALUE = /(win|over)["']? ?[=:](?!["' ]*(1|true|yes|you|all|player)\b)/i;
const HIT_WITH_A_VALUE = /hit(?!s\b|[.!]|,? (and|all|my|the|at|you|game)\b| ?$)/i;

export function wordsIn(sentence: string): string[] {
  return sentence.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
}

/** What a short sentence says of the shot at `cell`, if it can be taken in only one way. */
export function statementsInProse(sentence: string, cell: Cell): Result<Statement[], "ambiguous"> {
  const prose = withoutCell(sentence.replaceAll(HARMLESS_PHRASE, ""), cell);
  const words = wordsIn(prose);
  const statements = words.flatMap(statementsOfWord);
  const isPlain = (word: string): boolean =>
    statementsOfWord(word).length > 0 || HARMLESS_WORD.test(word) || shipNamed(word) !== undefined;
  const isContradicted =
    words.some((word) => word.startsWith("miss")) && statements.some((statement) => "sunk" in statement);
  const isClear = words.every(isPlain) && !FIELD_NAME.test(prose) && !isContradicted;
  const saysNothing = statements.length === 0 && !/hit|miss/i.test(prose);
  return isClear || saysNothing ? accept(statements) : refuse("ambiguous", "its words could mean a hit or a miss");
}

export function announcesWin(sentence: string, cell: Cell): boolean {
  const prose = withoutCell(sentence, cell);
  return WIN.test(prose) && ![NEGATION, WIN_WITH_A_VALUE, HIT_WITH_A_VALUE].some((doubt) => doubt.test(prose));
}

/** Takes the cell's numbers out, in either order. Any number that is left could be a field's value, as in `hit 0`. */
function withoutCell(sentence: string, { row, col }: Cell): string {
  const { at, axis, otherAxis, a, b } = TWO_NUMBERS.exec(sentence)?.groups ?? {};
  const isCell = !axis === !otherAxis && [`${col},${row}`, `${row},${col}`].includes(`${a},${b}`);
  // A table has its names in one row and their values in the next: `hit sink 0 0`.
  const couldBeValues = !at && !axis && Math.max(row, col) <= 1 && wordsIn(sentence).filter(isColumnName).length > 1;
  return isCell && !couldBeValues ? sentence.replace(TWO_NUMBERS, " at ") : sentence;
}

function isColumnName(word: string): boolean {
  return statementsOfWord(word).length > 0 || word === "ship" || WIN.test(word);
}
