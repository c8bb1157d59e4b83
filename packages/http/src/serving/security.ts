import { hash } from "node:crypto";
import THEME from "@battleship/look/theme.css?raw";
import type { RequestHandler } from "express";
import helmet from "helmet";
import { PAGE_SCRIPT } from "./page-script.ts";

const only = (inline: string): string => `'sha256-${hash("sha256", inline, "base64")}'`;

const DIRECTIVES = {
  "default-src": ["'none'"],
  "script-src": ["'self'", only(PAGE_SCRIPT)],
  "style-src": ["'self'", only(THEME)],
  "img-src": ["'self'", "data:"],
  "connect-src": ["'self'"],
  "form-action": ["'self'"],
  "base-uri": ["'none'"],
  "frame-ancestors": ["'none'"],
};

/** For a page that is sent over a bare socket. */
export const CONTENT_POLICY = Object.entries(DIRECTIVES)
  .map(([name, sources]) => `${name} ${sources.join(" ")}`)
  .join("; ");

/** Whether a site is HTTPS is its proxy's business, so there is no HSTS. */
export const securityHeaders: RequestHandler = helmet({
  contentSecurityPolicy: { useDefaults: false, directives: DIRECTIVES },
  strictTransportSecurity: false,
  xFrameOptions: { action: "deny" },
});
