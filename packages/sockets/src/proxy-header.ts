// The PROXY protocol, versions 1 and 2, by which a TCP balancer says whose connection it passes on.
import { isIP, SocketAddress } from "node:net";
import type { Peeked } from "./peek.ts";

const TEXT_START = Buffer.from("PROXY ");
const MOST_TEXT_BYTES = 107;
const BINARY_START = Buffer.from("\r\n\r\n\0\r\nQUIT\n");
const BINARY_HEAD_BYTES = 16;
/** The byte after the signature: version 2, for a client's connection and not the balancer's own. */
const ON_BEHALF = 0x21;

/** The client's address, or null where no header names one. Gives nothing while more bytes are needed. */
export function parseProxyHeader(bytes: Buffer): Peeked<string | null> | undefined {
  const mayStartWith = (start: Buffer): boolean =>
    start.subarray(0, bytes.length).equals(bytes.subarray(0, start.length));
  if (mayStartWith(TEXT_START)) return parseText(bytes);
  return mayStartWith(BINARY_START) ? parseBinary(bytes) : { value: null, used: 0 };
}

export function startsWithProxyHeader(bytes: Buffer): boolean {
  return Boolean(parseProxyHeader(bytes)?.used);
}

function parseText(bytes: Buffer): Peeked<string | null> | undefined {
  const end = bytes.subarray(0, MOST_TEXT_BYTES).indexOf("\r\n");
  if (end < 0) return bytes.length < MOST_TEXT_BYTES ? undefined : { value: null, used: 0 };
  const [, family, source = ""] = bytes.toString("latin1", 0, end).split(" ");
  return { value: family !== "UNKNOWN" && isIP(source) ? source : null, used: end + 2 };
}

function parseBinary(bytes: Buffer): Peeked<string | null> | undefined {
  if (bytes.length < BINARY_HEAD_BYTES) return undefined;
  const used = BINARY_HEAD_BYTES + bytes.readUInt16BE(14);
  if (bytes.length < used) return undefined;
  const family = bytes[12] === ON_BEHALF ? bytes.readUInt8(13) >> 4 : 0;
  const source = bytes.subarray(BINARY_HEAD_BYTES, used);
  if (family === 1 && source.length >= 4) return { value: source.subarray(0, 4).join("."), used };
  if (family !== 2 || source.length < 16) return { value: null, used };
  const groups = source.toString("hex", 0, 16).replaceAll(/.{4}(?!$)/g, "$&:");
  return { value: new SocketAddress({ address: groups, family: "ipv6" }).address, used };
}
