// Pieces of JavaScript from which tests put together a user's strategy.
import { quote } from "@battleship/programs";

export const FIRST_OPEN = `const firstOpen = ({ marks, rules }, from = 0) => {
  const index = marks.includes(0, from) ? marks.indexOf(0, from) : marks.indexOf(0);
  return { row: Math.floor(index / rules.cols), col: index % rules.cols };
};`;
export const PRELUDE = `import fs from "node:fs"; import { spawn } from "node:child_process";
  import { createInterface } from "node:readline"; ${FIRST_OPEN}
  const isFirstTime = () => !fs.existsSync("seen") && !fs.writeFileSync("seen", "");`;
export const EACH_LINE = (body) =>
  `for await (const line of createInterface({ input: process.stdin })) { const board = JSON.parse(line); ${body} }`;
export const ANSWER = "console.log(JSON.stringify(firstOpen(board)));";
export const NODE = quote(process.execPath);
