// One port of `battleship join` can serve several games, so each of its answers says which game it belongs to.

export const GAME_HEADER = "Game";

/** It has no digit and spells no word of the protocol, since careless clients search the whole reply for those. */
export function makeGameId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => "abcdefgj".charAt(byte % 8)).join("");
}

/** A student's server may have a header of the same name, such as `Game: in progress`, which identifies no game. */
export function asGameId(header: string | undefined): string | undefined {
  return header?.match(/^[a-gj]{16}$/)?.[0];
}
