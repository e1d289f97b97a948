import type * as wasm from "../wasm/recolor.js";
import { Owned } from "./owned.js";

/** GLSL of your own, from `Renderer.addEffect`. Any renderer can draw with it, and it outlives context loss. */
export class Effect extends Owned<wasm.Effect> {
  /** @internal */
  constructor(raw: wasm.Effect) {
    super("effect", raw);
  }
}
