/** How each kind of value is written in a link. `read` throws on anything that `write` could not mean. */
import { Unzlib, zlibSync } from "fflate";
import { fromBase64, joined, toBase64 } from "./bytes";

export interface Codec<T> {
  read(text: string): T;
  write(value: T): string;
}

function ensure(holds: boolean): asserts holds {
  if (!holds) throw new RangeError("not a value of this field");
}

const DECIMAL = /^-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

export const number = (min: number, max: number): Codec<number> => ({
  read(text) {
    const value = Number(text);
    ensure(DECIMAL.test(text) && value >= min && value <= max);
    return value + 0; // never -0
  },
  write: (value) => String(value).replace("e+", "e"),
});

export const whole = (min: number, max: number): Codec<number> => ({
  read(text) {
    const value = number(min, max).read(text);
    ensure(Number.isInteger(value));
    return value;
  },
  write: String,
});

export const oneOf = <const T extends string>(choices: readonly T[]): Codec<T> => ({
  read(text) {
    ensure(choices.includes(text as T));
    return text as T;
  },
  write: String,
});

export const flag: Codec<boolean> = {
  read: (text) => oneOf(["0", "1"]).read(text) === "1",
  write: (value) => (value ? "1" : "0"),
};

export const text = (longest: number): Codec<string> => ({
  read(value) {
    ensure(value.length <= longest);
    return value;
  },
  write: String,
});

/** Items must not hold a comma. */
export const listOf = <T>(item: Codec<T>): Codec<T[]> => ({
  read: (list) => (list ? list.split(",").map((each) => item.read(each)) : []),
  write: (values) => values.map((each) => item.write(each)).join(","),
});

/** A whole file: zlib, then URL-safe base64. Python writes the same in publish/links.py. */
export const packedText = (mostBytes: number): Codec<string> => ({
  read(packed) {
    const zipped = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = inflate(zipped, mostBytes);
    // fflate skips zlib's closing checksum, which is what exposes a damaged link.
    ensure(zipped.slice(-4).join() === zlibSync(bytes, { level: 0 }).slice(-4).join());
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  },
  write: (value) =>
    toBase64(zlibSync(new TextEncoder().encode(value)))
      .replaceAll("+", "-")
      .replaceAll("/", "_")
      .replaceAll("=", ""),
});

/** Fed in pieces, so that a short link which unpacks to gigabytes is refused early. */
function inflate(zipped: Uint8Array, mostBytes: number): Uint8Array {
  const PIECE = 4096;
  const pieces: Uint8Array[] = [];
  let length = 0;
  const stream = new Unzlib((piece) => {
    length += piece.length;
    ensure(length <= mostBytes);
    pieces.push(piece);
  });
  for (let at = 0; at < zipped.length; at += PIECE) {
    stream.push(zipped.subarray(at, at + PIECE), at + PIECE >= zipped.length);
  }
  return joined(pieces);
}
