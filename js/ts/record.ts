// A sprite as words of WebAssembly's memory. `src/batch.rs` has the same layout and flags.
//
// This runs for each sprite in each frame, so it allocates nothing, and hands no fraction to another function: V8
// boxes those wherever it does not inline the call.

import type { HostSheet } from "./host-sheet.js";
import type { Row } from "./row.js";
import type { Sheet } from "./sheet.js";
import { numbers, whole } from "./values.js";

/** What a sprite has. The batch copies the values, so one object can serve for every sprite. */
export interface SpriteFields {
  sheet?: Sheet | HostSheet;
  /** The number of one of the sheet's frames. 0 at first. */
  frame?: number;
  /** Its colors. `null` is the art's own, as at first. */
  row?: Row | null;
  /** Where its origin is. */
  x?: number;
  y?: number;
  /** For a pass that tests depth. It never changes the drawing order. */
  z?: number;
  /** The point that is placed, scaled and rotated about, in texels from the frame's top left. */
  originX?: number;
  originY?: number;
  /** Takes the origin from the frame's pivot, where it has one. */
  originAtPivot?: boolean;
  /** Sets both `scaleX` and `scaleY`. 1 at first. */
  scale?: number;
  scaleX?: number;
  scaleY?: number;
  /** In radians, clockwise where y points down. */
  rotation?: number;
  /** In place of scale and rotation: x, y and z of one texel across, and then of one down. `null` is none. */
  axes?: ArrayLike<number> | null;
  /** Mirrors the picture within the frame's rectangle. */
  flipX?: boolean;
  flipY?: boolean;
  /** Shows only this x, y, width and height of the frame. `null` is all of it. */
  crop?: ArrayLike<number> | null;
  /** Multiplies its colors, as `0xRRGGBB`. */
  tint?: number;
  /** From 0 to 1. */
  alpha?: number;
  /** Mixes in `flashColor`, from 0 to 1, which is a silhouette. */
  flash?: number;
  /** As `0xRRGGBB`. White at first. */
  flashColor?: number;
  /** Moves its corners to whole pixels of the target. */
  snap?: boolean;
  /** Adds its light to what is under it. */
  additive?: boolean;
  /** Keeps its colors under the pass's `colorMatrix`. */
  glow?: boolean;
  /** Up to four numbers for the pass's effect. */
  params?: ArrayLike<number>;
}

const SHEET = 0;
const ROW = 2;
const FRAME = 4;
const FLAGS = 5;
const X = 6;
const Y = 7;
const Z = 8;
const ORIGIN = 9;
const SCALE = 11;
const ROTATION = 13;
const TINT = 14;
const FLASH = 15;
const PARAMS = 16;
const CROP = 20;
const AXES = 24;
const WORDS = 30;

const FLIP_X = 1;
const FLIP_Y = 1 << 1;
const SNAP = 1 << 2;
const ADDITIVE = 1 << 3;
const GLOW = 1 << 4;
const ORIGIN_AT_PIVOT = 1 << 5;
const HAS_CROP = 1 << 6;
const HAS_AXES = 1 << 7;

const RGB = 0xffffff;
/** Of a color's word, in WebAssembly's byte order. */
const ALPHA_BYTE = 3;

/** @internal Throws for what `Records.write` would turn into something else. */
export function check({ frame, tint, flashColor, crop, axes, params }: SpriteFields): void {
  if (frame !== undefined) whole("`frame`", frame);
  if (tint !== undefined) whole("`tint`", tint, RGB);
  if (flashColor !== undefined) whole("`flashColor`", flashColor, RGB);
  if (crop) {
    checkLength("`crop`", crop, 4, 4);
    for (let index = 0; index < 4; index++) whole("each number of `crop`", crop[index]);
  }
  if (axes) checkLength("`axes`", axes, 6, 6);
  if (params) checkLength("`params`", params, 0, 4);
}

function checkLength(what: string, list: ArrayLike<number>, least: number, most: number): void {
  const { length } = numbers(what, list);
  if (length < least || length > most) throw new RangeError(`${what} takes ${most} numbers, and has ${length}`);
}

/** @internal Views of a list of records. They all become empty when the memory grows. */
export class Records {
  readonly #words: Int32Array;
  readonly #floats: Float32Array;
  readonly #bytes: Uint8ClampedArray;

  constructor(memory: ArrayBuffer, address: number, count: number) {
    this.#words = new Int32Array(memory, address, count * WORDS);
    this.#floats = new Float32Array(memory, address, count * WORDS);
    this.#bytes = new Uint8ClampedArray(memory, address, count * WORDS * 4);
  }

  /** Gives a record the values that a new sprite has. A crop and axes count only with their flags. */
  reset(index: number): void {
    const start = index * WORDS;
    const words = this.#words;
    for (let word = ROW; word < CROP; word++) words[start + word] = 0;
    this.#floats[start + SCALE] = 1;
    this.#floats[start + SCALE + 1] = 1;
    words[start + TINT] = ~0;
    words[start + FLASH] = RGB;
  }

  setSheet(index: number, key: Uint32Array): void {
    this.#words[index * WORDS + SHEET] = key[0];
    this.#words[index * WORDS + SHEET + 1] = key[1];
  }

  setRow(index: number, key: Uint32Array | undefined): void {
    this.#words[index * WORDS + ROW] = key ? key[0] : 0;
    this.#words[index * WORDS + ROW + 1] = key ? key[1] : 0;
  }

  move(index: number, x: number, y: number): void {
    this.#floats[index * WORDS + X] = x;
    this.#floats[index * WORDS + Y] = y;
  }

  /** Writes the fields that are given, but for the sheet and the row. */
  write(index: number, fields: SpriteFields): void {
    const start = index * WORDS;
    const words = this.#words;
    const floats = this.#floats;
    if (fields.frame !== undefined) words[start + FRAME] = fields.frame;
    if (fields.x !== undefined) floats[start + X] = fields.x;
    if (fields.y !== undefined) floats[start + Y] = fields.y;
    if (fields.z !== undefined) floats[start + Z] = fields.z;
    if (fields.originX !== undefined) floats[start + ORIGIN] = fields.originX;
    if (fields.originY !== undefined) floats[start + ORIGIN + 1] = fields.originY;
    if (fields.scale !== undefined) floats[start + SCALE] = floats[start + SCALE + 1] = fields.scale;
    if (fields.scaleX !== undefined) floats[start + SCALE] = fields.scaleX;
    if (fields.scaleY !== undefined) floats[start + SCALE + 1] = fields.scaleY;
    if (fields.rotation !== undefined) floats[start + ROTATION] = fields.rotation;

    if (fields.tint !== undefined) words[start + TINT] = (words[start + TINT] & ~RGB) | fields.tint;
    if (fields.flashColor !== undefined) words[start + FLASH] = (words[start + FLASH] & ~RGB) | fields.flashColor;
    if (fields.alpha !== undefined) this.#bytes[(start + TINT) * 4 + ALPHA_BYTE] = fields.alpha * 255;
    if (fields.flash !== undefined) this.#bytes[(start + FLASH) * 4 + ALPHA_BYTE] = fields.flash * 255;

    const { params, crop, axes } = fields;
    if (params) {
      for (let each = 0; each < 4; each++) floats[start + PARAMS + each] = each < params.length ? params[each] : 0;
    }
    if (crop) words.set(crop, start + CROP);
    if (axes) floats.set(axes, start + AXES);

    let flags = words[start + FLAGS];
    flags = withFlag(flags, FLIP_X, fields.flipX);
    flags = withFlag(flags, FLIP_Y, fields.flipY);
    flags = withFlag(flags, SNAP, fields.snap);
    flags = withFlag(flags, ADDITIVE, fields.additive);
    flags = withFlag(flags, GLOW, fields.glow);
    flags = withFlag(flags, ORIGIN_AT_PIVOT, fields.originAtPivot);
    flags = withFlag(flags, HAS_CROP, crop);
    flags = withFlag(flags, HAS_AXES, axes);
    words[start + FLAGS] = flags;
  }
}

/** A field that is not given leaves its flag as it is. */
function withFlag(flags: number, flag: number, field: unknown): number {
  if (field === undefined) return flags;
  return field ? flags | flag : flags & ~flag;
}
