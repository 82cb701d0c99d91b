/** Seeds, and the two generators of uniform numbers. Nothing here is global: a sampler is handed its own. */

export const MULTIPLIER = 1664525;
export const INCREMENT = 1013904223;
export const MODULUS = 2 ** 32;

/** Up to 15 digits are the integer itself. Other text is hashed, so "seat:1" and "seat:2" start apart. */
export function seedFrom(seed: number | string): number {
  const text = String(seed);
  if (/^[0-9]{1,15}$/.test(text)) return Number(text);
  let mixed = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) mixed = Math.imul(mixed ^ byte, 0x01000193); // FNV-1a
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b); // MurmurHash3's finaliser
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 16)) >>> 0;
}

/** The linear congruential generator: state = (MULTIPLIER * state + INCREMENT) mod 2^32. */
export class Lcg {
  // A typed cell keeps the state an integer, and does the mod. A plain field would hold it as a float.
  private cell = new Uint32Array(1);

  constructor(seed: number) {
    this.cell[0] = seed % MODULUS;
  }

  get state(): number {
    return this.cell[0];
  }

  random(): number {
    this.cell[0] = Math.imul(MULTIPLIER, this.cell[0]) + INCREMENT;
    return this.cell[0] / MODULUS;
  }

  /** Jump ahead by squaring: each round doubles how far one step goes. */
  skip(count: number): void {
    let multiplier = MULTIPLIER;
    let increment = INCREMENT;
    for (let left = count; left > 0; left = Math.floor(left / 2)) {
      if (left % 2) this.cell[0] = Math.imul(multiplier, this.cell[0]) + increment;
      increment = Math.imul(multiplier + 1, increment);
      multiplier = Math.imul(multiplier, multiplier);
    }
  }

  uniforms(count: number): Float64Array {
    return new Float64Array(count).map(() => this.random());
  }
}

const WORDS = 624;

/** The numbers of CPython's `random.Random(seed).random()`: MT19937, seeded by an array of 32-bit words. */
export class MersenneTwister {
  private words = new Uint32Array(WORDS);
  private position = WORDS;

  constructor(seed: number) {
    const { words } = this;
    const key = seed < MODULUS ? [seed] : [seed % MODULUS, Math.floor(seed / MODULUS)];
    const spread = (at: number, factor: number) => Math.imul(words[at - 1] ^ (words[at - 1] >>> 30), factor);
    words[0] = 19650218;
    for (let i = 1; i < WORDS; i++) words[i] = spread(i, 1812433253) + i;
    let at = 1;
    const mix = (factor: number, addend: number) => {
      words[at] = (words[at] ^ spread(at, factor)) + addend;
      if (++at < WORDS) return;
      words[0] = words[WORDS - 1];
      at = 1;
    };
    for (let i = 0; i < WORDS; i++) mix(1664525, key[i % key.length] + (i % key.length));
    for (let i = 1; i < WORDS; i++) mix(1566083941, -at);
    words[0] = 0x80000000;
  }

  private word(): number {
    const { words } = this;
    if (this.position === WORDS) {
      for (let i = 0; i < WORDS; i++) {
        const joined = (words[i] & 0x80000000) | (words[(i + 1) % WORDS] & 0x7fffffff);
        words[i] = words[(i + 397) % WORDS] ^ (joined >>> 1) ^ (-(joined & 1) & 0x9908b0df);
      }
      this.position = 0;
    }
    let word = words[this.position++];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >>> 18);
  }

  random(): number {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53;
  }

  skip(count: number): void {
    for (let i = 0; i < 2 * count; i++) this.word();
  }
}

export type Generator = Lcg | MersenneTwister;
export const GENERATORS = { lcg: Lcg, mt: MersenneTwister };
