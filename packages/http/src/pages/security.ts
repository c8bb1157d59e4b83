import { hash } from "node:crypto";
import THEME from "@battleship/ui/theme.css?raw";
import { PAGE_SCRIPT } from "./page-script.ts";

/** A browser turns every line end into LF before it hashes, and a checkout on Windows has CRLF. */
export function policySourceOf(inline: string): string {
  return `'sha256-${hash("sha256", inline.replaceAll(/\r\n?/g, "\n"), "base64")}'`;
}

export const POLICY_DIRECTIVES = {
  "default-src": ["'none'"],
  "script-src": ["'self'", policySourceOf(PAGE_SCRIPT)],
  "style-src": ["'self'", policySourceOf(THEME)],
  "img-src": ["'self'", "data:"],
  "connect-src": ["'self'"],
  "form-action": ["'self'"],
  "base-uri": ["'none'"],
  "frame-ancestors": ["'none'"],
};

/** The same policy as a header's value, for a page that is sent without Express. */
export const CONTENT_POLICY = Object.entries(POLICY_DIRECTIVES)
  .map(([name, sources]) => `${name} ${sources.join(" ")}`)
  .join("; ");
