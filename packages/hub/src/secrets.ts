import { hash, randomBytes, randomInt, timingSafeEqual } from "node:crypto";
import type { Random } from "@battleship/core";

/** 128 random bits, safe in a URL and on a command line. */
export function makeSecret(): string {
  const secret = randomBytes(16).toString("base64url");
  return secret.startsWith("-") ? makeSecret() : secret;
}

/** What is stored in place of a token or a key. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret, "base64url");
}

export function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(hash("sha256", a, "buffer"), hash("sha256", b, "buffer"));
}

/** For fleets that must not be guessed from earlier ones. */
export const secretRandom: Random = () => randomInt(2 ** 32) / 2 ** 32;
