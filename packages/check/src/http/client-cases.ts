import type { Case, Findings } from "../findings.ts";

export const HTTP_CLIENT_CASES = {
  "request-http": { requirement: "The request is well-formed HTTP." },
  method: { requirement: "A shot is a POST." },
  path: { requirement: "A shot goes to the path /." },
  coordinates: { requirement: "It carries the two numbers as x=5&y=7, in its query or in its body." },
  "reads-result": { requirement: "What it prints or writes tells the reply hit=0 from hit=1." },
  "records-result": {
    requirement: "A hit and a miss leave different marks, in the shot's cell, on the opponent's board that it keeps.",
  },
  "records-sink": { requirement: "A sink is recorded, and not as a miss." },
  refusal: { requirement: "A shot that gets 404 leaves no mark.", isConvention: true },
} satisfies Record<string, Case>;

export type ClientFindings = Findings<keyof typeof HTTP_CLIENT_CASES>;
