import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { policySourceOf } from "./security.ts";

test("inline text is hashed as a browser reads it, whatever line ends the checkout has", () => {
  const asRead = `'sha256-${hash("sha256", "a {\n}\n", "base64")}'`;
  expect(["a {\n}\n", "a {\r\n}\r\n"].map(policySourceOf)).toEqual([asRead, asRead]);
});
