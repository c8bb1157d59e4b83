import { expect, test } from "vitest";
import { shellWord } from "./shell-word.ts";

test.each([
  ["lab7", "lab7"],
  ["Lab 3", '"Lab 3"'],
  ["équipe", '"équipe"'],
  ["R&D's", '"R&D\'s"'],
  ["[::1]:3001", '"[::1]:3001"'],
  ["$5!", "'$5!'"],
  ['"&x', "\"$(printf '\\042\\046x')\""],
  ["a\nb", "\"$(printf 'a\\012b')\""],
])("%j is written as %s", (text, word) => {
  expect(shellWord(text)).toBe(word);
});
