import { watchSilence } from "./silence.ts";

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
  const root = /^https?:\/\//i.test(`${base}`.trim()) && new URL(base);
  if (!root) throw new TypeError(`a gateway's URL starts with http:// or https://, as in http://localhost:8080`);
  const url = new URL(root.pathname.replace(/\/?$/, "/") + path, root);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
  return url;
}

/** The longest silence allowed before an answer or within one, unless the gateway was asked to wait. */
export const ANSWER_MS = 10_000;

/** The gateway was silent for too long. The request may or may not have reached it. */
export class NoAnswer extends Error {
  readonly waitedMs: number;

  constructor({ origin }: URL, waitedMs: number, hasBegun: boolean) {
    super(
      hasBegun
        ? `${origin} stopped in the middle of its answer. Check the network.`
        : `${origin} does not answer HTTP. Check the network, and the port: a gateway has another one for CSE 132.`,
    );
    this.waitedMs = waitedMs;
  }
}

export interface Asking extends RequestInit {
  /** How long the gateway was asked to wait before it answers. */
  readonly waitMs?: number;
  /** The answer may take any time to begin, and the caller has its own way to notice that none will come. */
  readonly isHeld?: boolean;
}

/** The header for a token or a code. A token with a character that no header can carry is refused without asking. */
export function bearer(token: string): { Authorization: string } {
  if (/^[ -~\xa0-\xff]*$/.test(token.trim())) return { Authorization: `Bearer ${token.trim()}` };
  const refusal = new Response(null, { status: 401 });
  throw new GatewayError(refusal, "unauthorized", "that token holds a character that no token has; copy it again");
}

/** Gives an answer with its whole body, however long that takes while bytes keep coming. */
async function exchange(url: URL, { waitMs = 0, isHeld, ...init }: Asking): Promise<[Response, string]> {
  const late = new AbortController();
  const signal = init.signal ? AbortSignal.any([init.signal, late.signal]) : late.signal;
  let response: Response | undefined;
  const silence = watchSilence(waitMs + ANSWER_MS, () =>
    late.abort(response ? new NoAnswer(url, ANSWER_MS, true) : new NoAnswer(url, waitMs + ANSWER_MS, false)),
  );
  if (isHeld) silence.stop();
  try {
    response = await fetch(url, { ...init, signal });
    return [response, await readText(response, () => silence.heard(ANSWER_MS))];
  } catch (error) {
    signal.throwIfAborted();
    const cause =
      error instanceof Error && error.cause instanceof Error ? ` (${error.cause.message || "refused"})` : "";
    const advice = "Check that it is running, and that this is its HTTP port, which is usually 8080.";
    throw new Error(`cannot reach the gateway at ${url.origin}${cause}. ${advice}`, { cause: error });
  } finally {
    silence.stop();
  }
}

async function readText({ body }: Response, onProgress: () => void): Promise<string> {
  const reader = body?.getReader();
  const decoder = new TextDecoder();
  let text = "";
  while (reader) {
    onProgress();
    const { done, value } = await reader.read();
    text += decoder.decode(value, { stream: !done });
    if (done) break;
  }
  return text;
}

/** Gives the body of a success. Throws a `GatewayError` for a refusal, and an `Error` if nothing answers. */
export async function request(url: URL, asking: Asking = {}): Promise<string> {
  const [response, text] = await exchange(url, asking);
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
  return JSON.parse(await request(url, init));
}

/** Whether trying again may help: nothing answered, or the gateway is restarting. A `TypeError` is the caller's mistake. */
export function isTransient(error: unknown): boolean {
  return error instanceof GatewayError ? error.status >= 502 : !(error instanceof TypeError);
}

/**
 * The wait before a retry. It doubles up to two seconds, and is partly random so that a class does not retry at once.
 */
export function backoffMs(failures: number): number {
  return Math.min(2000, 100 * 2 ** failures) * (0.5 + Math.random() / 2);
}
