import type { Request, RequestHandler, Response } from "express";
import helmet from "helmet";
import { type BoardPage, routeBoardPage } from "../pages/route.ts";
import { POLICY_DIRECTIVES } from "../pages/security.ts";
import type { Deny } from "./requests.ts";

/** Whether a site is HTTPS is its proxy's business, so there is no HSTS. */
export const securityHeaders: RequestHandler = helmet({
  contentSecurityPolicy: { useDefaults: false, directives: POLICY_DIRECTIVES },
  strictTransportSecurity: false,
  xFrameOptions: { action: "deny" },
});

/** Serves the board pages on a route that ends in `:page`, and passes every other name on. */
export function boardPages(
  deny: Deny,
  show: (page: BoardPage, request: Request, response: Response) => void | Promise<void>,
): RequestHandler {
  return async (request, response, next) => {
    const page = routeBoardPage(request.method, String(request.params.page));
    if (!page) return next();
    if (!page.ok) return deny(request, response, page);
    await new Promise((resolve) => securityHeaders(request, response, resolve));
    await show(page.value, request, response);
  };
}
