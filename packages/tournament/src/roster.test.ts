import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRoster } from "./roster.ts";

const namesOf = (...how) => {
  const roster = parseRoster(...how);
  return roster.ok ? roster.value.entrants.map(({ name }) => name) : roster.message;
};
const CLEAN = "Name,ID\nAda Lovelace,007\nZoë Ñu,8\n";

test.each([
  ["a clean file", CLEAN],
  ...[";", "\t", "|"].map((separator) => [
    `the separator ${JSON.stringify(separator)}`,
    CLEAN.replaceAll(",", separator),
  ]),
  ["Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
  ["a title and empty rows", `Students\n"Lab 5, autumn",\n\n,\n${CLEAN.replace("\nZ", "\n,\n \nZ")},\n`],
  ["a line that names the separator", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
  ["a grade book's rows", `${CLEAN.replace("\n", "\n,Manual Posting\n    Points Possible,10\n")}Average,7.5\n`],
  ["a course's test account", `${CLEAN.replace("\n", "\nPoints\u00a0Possible,10\n")}"Student, Test",9\n`],
  ["a fence from a chat", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ["spaces and quotes", '"Name", "ID"\n" Ada  Lovelace ", "007"\nZoe\u0308\u00a0Ñu , 8'],
  ["empty columns", CLEAN.replaceAll("\n", ",,\n")],
  ["headings on every page", CLEAN.replace("\nZ", "\nName,ID\nZ")],
])("%s", (_, text) => {
  expect(parseRoster(text).value.entrants).toEqual([
    { name: "Ada Lovelace", details: { ID: "007" } },
    { name: "Zoë Ñu", details: { ID: "8" } },
  ]);
});

test.each([
  ["Ada Lovelace\n\nAlan Turing 2\n", ["Ada Lovelace", "Alan Turing 2"]],
  ['Lovelace, Ada\n"Turing, Alan"\n', ["Lovelace, Ada", "Turing, Alan"]],
  ["Students\nLovelace, Ada\n=1+1\n", ["Lovelace, Ada", "=1+1"]],
  ['Student,ID,SIS Login ID\n"Lovelace, Ada",1,al\n', ["Lovelace, Ada"]],
  ["Last Name;First Name;Username\nLovelace;Ada;al\n;Cher;c\n", ["Ada Lovelace", "Cher"]],
  [",Name,Role\n1,Ada,Student\n2,Alan,Student\n", ["Ada", "Alan"]],
  ["Last,First,Score\nSum,Wai,1\nMean,Dara,2\nMean,,1.5\nTotal,2,3\n", ["Wai Sum", "Dara Mean"]],
  ['sep=,\nCSE 132 roster, section 2\n""\nAda\n-----\nAnna List\n', ["Ada", "Anna List"]],
  ["Lab 5\nAda\nAlan\nGrace\n", ["Ada", "Alan", "Grace"]],
  ["Tuesday group\n\nAda\nAlan\nGrace\n", ["Ada", "Alan", "Grace"]],
  ["Networks\nTuesday group\n-----\nAda\nAlan\nGrace\n", ["Ada", "Alan", "Grace"]],
  ["Tuesday group\nLovelace, Ada\nTuring, Alan\nHopper, Grace\n", ["Lovelace, Ada", "Turing, Alan", "Hopper, Grace"]],
  ["Ada\n\nAlan\n\nGrace\n\nEdsger\n", ["Ada", "Alan", "Grace", "Edsger"]],
  ["Ada 1\nAlan\nAda 2\nGrace\n", ["Ada 1", "Alan", "Ada 2", "Grace"]],
  ["R2D2\nAda\nAlan\nGrace\n", ["R2D2", "Ada", "Alan", "Grace"]],
  ["Username\nalove\naturing\n", ["alove", "aturing"]],
  ["Name,Surname\nAda,Lovelace\n", ["Ada Lovelace"]],
  ["first_name,last_name,Full name\nAda,Lovelace,Ada King\n", ["Ada King"]],
  ['"Name (Last, First)",Team\n"Lovelace, Ada",red\n', ["Lovelace, Ada"]],
  ['Name,Note\nAda "Byte" L,"two\nlines"\n', ['Ada "Byte" L']],
])("%j has the names %j", (text, names) => {
  expect(namesOf(text)).toEqual(names);
});

test.each([
  ["ID,Mail\n1,a@example.org\n", /unclear.*line 1.*--name-column/],
  ["Ada,1001\nAlan,1002\n", /unclear.*line 1/],
  ["Name,Student Name\na,b\n", /"Name" and "Student Name" could each be the name/],
  ["Student,Who\n1001,Ada\n", /"Student" has numbers/],
  ["Name,ID\nAda,1\nAlan,2\n ada,3\n", /"ada" stands on lines 2 and 4; delete one/],
  ["Name,ID\nLovelace, Ada,1\n", /line 2 has more cells.*quotes/],
  ["Name,ID\nAda,1\n,2\n", /line 3 has no name/],
  ['Name,ID\n"Ada,1\nAlan,2\n', /not valid CSV.*Quote/],
  ["Name,ID\n", /no names/],
  ["", /no names/],
])("%j is refused", (text, cause) => {
  expect(namesOf(text)).toMatch(cause);
});

test("every line that is left out is told", () => {
  expect(parseRoster("Ada\nPlayer\nBob\nTotal\n").value.leftOut).toEqual([
    { line: 1, text: "Ada" },
    { line: 4, text: "Total" },
  ]);
  expect(parseRoster("Class list\n\nAda\n").value.leftOut).toEqual([{ line: 1, text: "Class list" }]);
});

test("the name's columns can be given", () => {
  const text = "Prénom;Nom;Student\nAda;Lovelace;1001\n";
  expect([namesOf(text, ["prénom", "Nom"]), namesOf(text, ["Student"])]).toEqual([["Ada Lovelace"], ["1001"]]);
  expect(namesOf(text, ["Name"])).toMatch(/the heading "Name"/);
});

test("no text makes it throw", () => {
  const piece = fc.constantFrom("Name", "First", "Last", ",", ";", '"', "\n", "\r", "\t", " ", "a", "1", "\0", "# ");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const roster = parseRoster(pieces.join(""));
      expect(roster.ok ? roster.value.entrants.every(({ name }) => name !== "") : roster.message).toBeTruthy();
    }),
    { seed: 14, numRuns: 2000 },
  );
});
