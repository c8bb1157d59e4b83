// Parsers for the values of flags and arguments. Each throws an error that says what the value must be.
import type { PortRange } from "@battleship/http";
import type { Endpoint } from "@battleship/sockets";
import { InvalidArgumentError } from "commander";

/** `setTimeout` cannot wait longer. */
const MAX_SECONDS = 2_000_000;

function expect<Value>(value: Value | undefined | null | false, expected: string): Value {
  if (value === undefined || value === null || value === false)
    throw new InvalidArgumentError(`It must be ${expected}.`);
  return value;
}

function integerIn(text: string, least: number, most: number): number | false {
  return /^[+-]?\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most && Number(text);
}

export const integer = (text: string): number => expect(integerIn(text, -(2 ** 53), 2 ** 53), "a whole number");
export const count = (text: string): number => expect(integerIn(text, 1, 2 ** 53), "a whole number from 1");
export const millis = (text: string): number => expect(integerIn(text, 0, 60_000), "milliseconds, from 0 to 60000");
export const portOrAny = (text: string): number => expect(integerIn(text, 0, 65535), "a port, from 0 to 65535");
export const port = (text: string): number => expect(integerIn(text, 1, 65535), "a port, from 1 to 65535");
export const filled = (text: string): string => expect(text.trim() !== "" && text, "not empty");

export function seconds(text: string): number {
  return expect(
    Number(text) > 0 && Number(text) <= MAX_SECONDS && Number(text),
    `seconds, above 0 and up to ${MAX_SECONDS}`,
  );
}

export function days(text: string): number {
  return expect(Number(text) > 0 && Number.isFinite(Number(text)) && Number(text), "a number of days above 0");
}

export function portRange(text: string): PortRange {
  const [from, to] =
    /^(\d+)-(\d+)$/
      .exec(text)
      ?.slice(1)
      .map((end) => integerIn(end, 1, 65535)) ?? [];
  return expect(!!from && !!to && from <= to && { from, to }, "a range of ports, such as 6001-6200");
}

/** An IPv6 address may have the brackets that it has in a URL. */
export const host = (text: string): string => filled(text).replace(/^\[(.+)\]$/, "$1");

/** `HOST:PORT`, or a port alone for this machine. */
export const endpoint = (text: string): Endpoint => endpointFrom(text, 1);

/** Like `endpoint`, but port 0 means any free port. `localhost` becomes 127.0.0.1, since not every client tries IPv6. */
export function listenAddress(text: string): Endpoint {
  const address = endpointFrom(text, 0);
  return address.host === "localhost" ? { ...address, host: "127.0.0.1" } : address;
}

/** `HOST:PORT`, or a host alone for any free port. */
export function hostAndPort(text: string): Endpoint {
  return /^(\[.+\]|[^:]+):\d+$/.test(text) ? endpointFrom(text, 0) : { host: host(text), port: 0 };
}

function endpointFrom(text: string, leastPort: number): Endpoint {
  const [, bracketed, plain, digits = ""] = /^(?:\w+:\/\/)?(?:(?:\[(.+)\]|([^:/]+))?:)?(\d+)\/?$/.exec(text) ?? [];
  const number = integerIn(digits, leastPort, 65535);
  return expect(
    number !== false && { host: bracketed ?? plain ?? "localhost", port: number },
    "HOST:PORT, such as localhost:3001",
  );
}

/** A gateway's URL. The result ends in `/`, so that paths can be added to it. */
export function httpUrl(text: string): URL {
  // A port alone means this machine, as it does for --tcp. A URL parser would take the number for an IPv4 address.
  const named = text.trim().replace(/^(\w+:\/\/)?:?(\d+\/?)$/, "$1localhost:$2");
  const url = URL.parse(named.includes("://") ? named : `http://${named}`);
  const base = expect(url && /^https?:$/.test(url.protocol) && url, "a URL, such as http://localhost:8080");
  return new URL(base.pathname.replace(/\/?$/, "/"), base.origin);
}

/** Items with commas between them. If the option is given several times, the lists are joined. */
export function list(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())].filter(Boolean);
}

export const counts = (text: string): number[] => list(text).map(count);

/** For an option that is given several times, with texts that may have commas in them. */
export const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, filled(text)];

export const player = (text: string): number => expect(integerIn(text, 1, 2), "1 or 2");

/** A match's id, or the whole address of the match's page as a browser shows it. */
export const matchId = (text: string): string => /#\/match\/([\w-]+)/.exec(text)?.[1] ?? filled(text).trim();

export function origins(text: string, earlier: readonly string[] = []): string[] {
  return list(text, earlier).map((item) => {
    const url = URL.parse(item);
    return item === "*"
      ? item
      : expect(url && url.origin !== "null" && url.origin, "an origin such as https://example.org, or *");
  });
}
