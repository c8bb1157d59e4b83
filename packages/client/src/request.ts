/** The gateway said no. `code` is for programs; the message names the cause. */
export class GatewayError extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: Headers;

  constructor({ status, headers }: Response, code: string, message: string) {
    super(message);
    this.name = "GatewayError";
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  /** Whether the gateway turned the request down, as opposed to failing or not being a gateway at all. */
  get isRefusal(): boolean {
    return this.status < 500 && this.code !== "unknown";
  }
}

/** A path under a gateway's URL, which may itself have a path behind a proxy. */
export function urlAt(base: string | URL, path: string, query: Record<string, string | number | undefined> = {}): URL {
  const root = new URL(base);
  const url = new URL(root.pathname.replace(/\/?$/, "/") + path, root);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
  return url;
}

/** A gateway begins its answer far sooner than this, unless it was asked to wait. */
export const ANSWER_MS = 10_000;

export interface Asking extends RequestInit {
  /** How long the answer may take to begin. Without it, there is no limit. */
  readonly answerMs?: number;
}

/** Gives the body of a success. Throws a `GatewayError` for a refusal, and an `Error` if nothing answers. */
export async function request(url: URL, { answerMs, ...init }: Asking = {}): Promise<string> {
  const late = new AbortController();
  const clock = answerMs === undefined ? undefined : setTimeout(() => late.abort(), answerMs);
  const signal = init.signal ? AbortSignal.any([init.signal, late.signal]) : late.signal;
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, { ...init, signal }).finally(() => clearTimeout(clock));
    text = await response.text();
  } catch (error) {
    if (late.signal.aborted)
      throw new Error(`${url.origin} does not answer HTTP. Check the port: a gateway has another one for CSE 132.`);
    const cause =
      error instanceof Error && error.cause instanceof Error ? ` (${error.cause.message || "refused"})` : "";
    throw new Error(`cannot reach the gateway at ${url.origin}${cause}. Check the URL, and that it is running.`, {
      cause: error,
    });
  }
  if (response.ok) return text;
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const { error }: { error?: { code: string; message: string } } = isJson ? JSON.parse(text) : {};
  const code = error?.code ?? response.headers.get("Error-Code");
  const message = code
    ? (error?.message ?? text.trim())
    : `${url.origin} answered ${response.status}; is it a gateway?`;
  throw new GatewayError(response, code ?? "unknown", message);
}

export async function requestJson<Body>(url: URL, init?: Asking): Promise<Body> {
  return JSON.parse(await request(url, { answerMs: ANSWER_MS, ...init }));
}

/** Whether trying again may help: nothing answered, or the gateway is restarting. */
export function isTransient(error: unknown): boolean {
  return !(error instanceof GatewayError) || error.status >= 502;
}

/** Doubles up to two seconds, and is spread so that a class does not come back in one instant. */
export function backoffMs(failures: number): number {
  return Math.min(2000, 100 * 2 ** failures) * (0.5 + Math.random() / 2);
}
