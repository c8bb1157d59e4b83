import { accept, type Result, refuse } from "@battleship/core";
import { type Statement, shipNamed, statementsOfWord } from "./statement.ts";

/** `hit=1`, `Hit: true`, `"sunk": "D"`, `<miss>1`, `result=hit`. */
const FIELD = new RegExp(
  [
    /(?<prefix>(?:ships?|total|already|last|cache|not?)[ -]|[a-z_]{0,20}?)/,
    /(?<name>hit|miss|s[iua]nk|result|outcome|status|response|message)(?:[_ -]?ship)?/,
    /["']?[ \t]{0,4}(?<separator>[=:>])[ \t]{0,4}(?:b?["']|\[["']?){0,2}/,
    // A value ends where the next field begins, as in `hit=1sink=D`. In `Result: hit=0`, `hit` is a name, not a value.
    /(?<value>\w*?)(?=(?<=[^\W_])(?:hit|miss|s[iu]nk)|\W|$)(?! ?(?:=|: ?[01]\b))/,
    /(?=(?<after>[ ,]{1,2}\d| [a-z])?)/,
  ]
    .map(({ source }) => source)
    .join(""),
  "gi",
);
/** The place where `sunkC` lacks its `=`. */
const MISSING_SEPARATOR = /(?<=[Ss][iu]nk)(?=[CBRSD](?![A-Za-z=]))/g;
/** Some servers glue the cell's own mark to the number: `hit=1C`, `hit=0M`. */
const YES = /^(1[CBRSDHX]?|true|yes)$/i;
const NO = /^(0[MO_]?|false|no)$/i;
const LOOK_ALIKE_PREFIX = /^(is|was)_?$|^ship /i;
/**
 * Finds a field named exactly `hit` even if its value is unreadable, so that `was_hit` is not believed in its
 * place.
 */
const EXACT_HIT_NAME = /(?<![_-]|is|was|[Ss]hip )hit["']? ?[=:>]/;

type Field = Partial<Record<"prefix" | "name" | "separator" | "value" | "after", string>>;

/** What the fields of a reply say, wherever in it they stand. */
export function statementsInFields(text: string): Result<Statement[], "ambiguous"> {
  const matches = text.replaceAll(MISSING_SEPARATOR, "=").matchAll(FIELD);
  const fields = [...matches].map(({ groups = {} }): Field => groups).filter(isAboutThisShot);
  // Beside `hit`, a `was_hit` is about something else, such as an earlier shot.
  const settled = new Set(fields.filter((field) => !isLookAlike(field)).map(topicOf));
  if (EXACT_HIT_NAME.test(text)) settled.add("hit");
  const statements: Statement[] = [];
  for (const field of fields) {
    if (isLookAlike(field) && settled.has(topicOf(field))) continue;
    const said = statementsOfField(field);
    if (!said.ok) return said;
    statements.push(...said.value);
  }
  return accept(statements);
}

/** What is left of a sentence to be read as prose. */
export function withoutFields(sentence: string): string {
  return sentence.replaceAll(FIELD, (whole, ...rest) => (isAboutThisShot(rest.at(-1)) ? " " : whole));
}

/** `already_hit` and `shipsSunk` are other fields, `Hit: 0 5` has coordinates, and `Result: hit nothing` is prose. */
function isAboutThisShot(field: Field): boolean {
  const { prefix = "", separator, value = "", after = "" } = field;
  const isGluedOn = separator === "=" && /^(OK|html|plain)$/.test(prefix);
  const goesOn = /\d/.test(after) ? separator !== "=" : after !== "" && statementsOfWord(value).length > 0;
  return value !== "" && (prefix === "" || isGluedOn || isLookAlike(field)) && !goesOn;
}

function isLookAlike({ prefix = "" }: Field): boolean {
  return LOOK_ALIKE_PREFIX.test(prefix);
}

function topicOf({ name = "", value = "" }: Field): "sink" | "hit" | "other" {
  if (/^s.nk$/i.test(name)) return "sink";
  return /^(hit|miss)$/i.test(name) || statementsOfWord(value).length > 0 ? "hit" : "other";
}

function statementsOfField(field: Field): Result<Statement[], "ambiguous"> {
  const [name, value] = [field.name?.toLowerCase(), field.value ?? ""];
  if (name === "hit" || name === "miss") {
    if (!YES.test(value) && !NO.test(value)) return refuse("ambiguous", `its ${name} field is neither 0 nor 1`);
    return accept([{ isHit: YES.test(value) === (name === "hit") }]);
  }
  if (topicOf(field) !== "sink") return accept(statementsOfWord(/^water$/i.test(value) ? "miss" : value));
  return accept(YES.test(value) || shipNamed(value) !== undefined ? [{ sunk: shipNamed(value) }] : []);
}
