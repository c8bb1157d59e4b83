import { accept, CLASSIC_SHIPS, type Outcome, type Result, refuse } from "@battleship/core";

/** One thing that a reply says. A sink may leave the ship unnamed. */
type Statement = { readonly isHit: boolean } | { readonly sunk: number | undefined };

/** `hit=1`, `Hit: true`, `"sunk": "D"`, `<miss>1`, `result=hit`. */
const FIELD = new RegExp(
  [
    /(?<prefix>[a-z_]{0,20}?)(?<name>hit|miss|s[iua]nk|result|outcome|status|response|message)(?:[_ -]?ship)?/,
    /["']?[ \t]{0,4}(?<separator>[=:>])[ \t]{0,4}(?:b?["']|\[["']?){0,2}/,
    // A value stops where the next field is glued on, and is never the name of one, as in `Result: hit=0`.
    /(?<value>\w*?)(?=(?<=\w)(?:hit|miss|s[iu]nk)|\W|$)(?! ?(?:=|: ?[01]\b))/,
    /(?=(?<after>[ ,]{1,2}\d| [a-z])?)/,
  ]
    .map(({ source }) => source)
    .join(""),
  "gi",
);
const YES = /^(1|true|yes)$/i;
const NO = /^(0|false|no)$/i;
const RESULT_WORDS: Readonly<Record<string, Statement>> = {
  hit: { isHit: true },
  miss: { isHit: false },
  missed: { isHit: false },
  sink: { sunk: undefined },
  sunk: { sunk: undefined },
  sank: { sunk: undefined },
};
/** Beside these, "hit" and "miss" mean what they say. Any other word could turn the sense around. */
const HARMLESS_WORD =
  /^(ok|you|your|ve|i|my|the|a|an|it|s|that|this|was|is|has|have|been|got|and|at|on|x|y|shot|ship|enemy|opponent|direct|target|aircraft|boom|splash|nice|good|sorry|congratulations|\d+)$/;

/** Reads a result from a reply's fields, or failing that from its one short sentence. Gives nothing if it has none. */
export function findResult(text: string, sentence: string): Result<Outcome, "ambiguous"> | undefined {
  const fields = fieldsIn(text);
  if (!fields.ok) return fields;
  const prose = withoutFields(sentence)
    .toLowerCase()
    .replace(/\b(not (yet )?sunk|try again)\b/g, "");
  const words: readonly string[] = prose.match(/[a-z]+|\d+/g) ?? [];
  const hasVerdict = fields.value.length > 0;
  const spoken = hasVerdict ? accept(words.includes("miss") ? [{ isHit: false }] : []) : statementsIn(words);
  if (!spoken.ok) return spoken;

  const statements: Statement[] = [...fields.value, ...spoken.value];
  const verdicts = new Set(statements.flatMap((statement) => ("isHit" in statement ? [statement.isHit] : [])));
  const sinks = statements.flatMap((statement) => ("sunk" in statement ? [statement.sunk] : []));
  if (verdicts.size > 1) return refuse("ambiguous", "it says both hit and miss");
  // Many servers get sinks wrong, and even go on naming one after a miss. Their hits and misses are right.
  if (verdicts.has(false)) return accept({ result: "miss" });
  if (sinks.length === 0) return verdicts.size > 0 ? accept({ result: "hit" }) : undefined;
  const named = sinks.includes(undefined) ? [...sinks, ...words.map(shipNamed)] : sinks;
  const [ship, another] = [...new Set(named)].filter((one) => one !== undefined);
  return accept(ship === undefined || another !== undefined ? { result: "sunk" } : { result: "sunk", ship });
}

/** `already_hit` and `shipsSunk` are other fields, `Hit: 0 5` has coordinates, and `Result: hit nothing` is prose. */
function isField({ prefix = "", separator, value = "", after = "" }: Partial<Record<string, string>>): boolean {
  const isGluedOn = separator === "=" && /^(OK|html|plain)$/.test(prefix);
  const isOurs = isGluedOn || /^((is|was)_?)?$/i.test(prefix);
  const goesOn = /\d/.test(after) ? separator !== "=" : after !== "" && resultWord(value.toLowerCase()).length > 0;
  return value !== "" && isOurs && !goesOn;
}

function withoutFields(sentence: string): string {
  return sentence.replaceAll(FIELD, (whole, ...rest) => (isField(rest.at(-1)) ? " " : whole));
}

function fieldsIn(text: string): Result<Statement[], "ambiguous"> {
  const statements: Statement[] = [];
  for (const { groups = {} } of text.matchAll(FIELD)) {
    if (!isField(groups)) continue;
    const [name, value] = [groups.name?.toLowerCase() ?? "", groups.value ?? ""];
    if (name === "hit" || name === "miss") {
      if (!YES.test(value) && !NO.test(value)) return refuse("ambiguous", `its ${name} field is neither 0 nor 1`);
      statements.push({ isHit: YES.test(value) === (name === "hit") });
    } else if (name in RESULT_WORDS) {
      if (YES.test(value) || shipNamed(value) !== undefined) statements.push({ sunk: shipNamed(value) });
    } else {
      statements.push(...resultWord(value.toLowerCase()));
    }
  }
  return accept(statements);
}

function statementsIn(words: readonly string[]): Result<Statement[], "ambiguous"> {
  const statements = words.flatMap(resultWord);
  const isPlain = (word: string): boolean =>
    resultWord(word).length > 0 || HARMLESS_WORD.test(word) || shipNamed(word) !== undefined;
  // Two numbers are the cell. One alone may be the value of a field, as in "hit 0".
  const hasLoneNumber = words.filter((word) => /^\d/.test(word)).length === 1;
  const isContradicted =
    words.some((word) => word.startsWith("miss")) && statements.some((statement) => "sunk" in statement);
  if (statements.length === 0 || (words.every(isPlain) && !hasLoneNumber && !isContradicted)) return accept(statements);
  return refuse("ambiguous", "its words could mean a hit or a miss; send hit=0 or hit=1");
}

function resultWord(word: string): Statement[] {
  const statement = Object.hasOwn(RESULT_WORDS, word) ? RESULT_WORDS[word] : undefined;
  return statement ? [statement] : [];
}

function shipNamed(word: string): number | undefined {
  const upper = word.toUpperCase();
  const ship = CLASSIC_SHIPS.findIndex(({ letter, name }) => upper === letter || upper === name.toUpperCase());
  return ship < 0 ? undefined : ship;
}
