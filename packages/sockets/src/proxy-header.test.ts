import { expect, test } from "vitest";
import { parseProxyHeader } from "./proxy-header.ts";

const binary = (hex) => Buffer.from(`0d0a0d0a000d0a515549540a${hex.replaceAll(" ", "")}`, "hex");
const V6 = "20010db8000000000000000000000007";

test.each([
  ["192.0.2.7", Buffer.from("PROXY TCP4 192.0.2.7 192.0.2.1 5555 3001\r\n")],
  ["2001:db8::7", Buffer.from("PROXY TCP6 2001:db8::7 ::1 5555 3001\r\n")],
  [null, Buffer.from("PROXY UNKNOWN\r\n")],
  ["192.0.2.7", binary("21 11 000c c0000207 c0000201 15b3 0bb9")],
  ["192.0.2.7", binary("21 11 0010 c0000207 c0000201 15b3 0bb9 04000100")],
  ["2001:db8::7", binary(`21 21 0024 ${V6} ${V6} 15b3 0bb9`)],
  [null, binary("20 00 0000")],
  [null, binary("21 11 0000")],
])("a header names %s, once all of it has come", (value, header) => {
  for (let length = 1; length < header.length; length++)
    expect(parseProxyHeader(header.subarray(0, length))).toBeUndefined();
  expect(parseProxyHeader(Buffer.concat([header, Buffer.from("GET /")]))).toEqual({ value, used: header.length });
});

test.each(["POST / HTTP/1.1", "\0\x03ada", "\r\nGET /", `PROXY ${"x".repeat(200)}`])("%j is no header", (text) => {
  expect(parseProxyHeader(Buffer.from(text))).toEqual({ value: null, used: 0 });
});
