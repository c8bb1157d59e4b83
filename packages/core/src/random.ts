/** Gives numbers from 0 up to, but not including, 1. `Math.random` is one. */
export type Random = () => number;

/** The same seed gives the same numbers: a Weyl sequence through a 32-bit mixer. Not for secrets. */
export function seededRandom(seed: number): Random {
  let state = mix(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (mix(state) >>> 0) / 2 ** 32;
  };
}

function mix(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

export function randomBelow(random: Random, bound: number): number {
  return Math.floor(random() * bound);
}
