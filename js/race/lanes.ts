// Runs the race inside the browser. Each contender has a canvas of its own, and they take turns frame by frame, so
// that the machine's drift falls on all alike.

import * as pixi from "pixi.js";
import { asset, countDifferent, read, recolor } from "../test/browser/lab.js";
import { baked, type Contender, filtered, type Maker, ofParticles, ofSprites, ours } from "./contenders.js";

const WIDTH = 1280;
const HEIGHT = 720;
const MAKERS: Record<string, Maker> = {
  ours,
  "a texture for each coloring": baked(1, 1, ofSprites),
  "all baked into one atlas": baked(16, 64, ofSprites),
  "that atlas, as particles": baked(16, 64, ofParticles),
  "color-replace filters": filtered,
};

export interface Result {
  name: string;
  characters: number;
  frameMs: number;
  /** The distance between the quartiles, over the median. */
  spread: number;
  drawCalls: number;
  textureBytes: number;
  /** Changing every coloring, and getting that to the GPU. */
  recolorMs: number;
  /** Against ours, with as many characters. */
  wrongPixels: number;
  colors: number;
}

class Lane {
  readonly frameTimes: number[] = [];
  readonly recolorTimes: number[] = [];
  readonly #bytesByTexture = new Map<WebGLTexture, number>();
  drawCalls = 0;

  constructor(
    readonly name: string,
    readonly count: number,
    readonly contender: Contender,
    readonly renderer: pixi.WebGLRenderer,
  ) {
    const { gl } = renderer;
    after(gl, "drawElements", () => this.drawCalls++);
    after(gl, "drawArrays", () => this.drawCalls++);
    after(gl, "texImage2D", (_target, _level, _format, width, height) => {
      this.#bytesByTexture.set(gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture, width * height * 4);
    });
  }

  static async open(name: string, count: number, art: ImageData): Promise<Lane> {
    const renderer = new pixi.WebGLRenderer();
    await renderer.init({ width: WIDTH, height: HEIGHT, background: 0x303030 });
    return new Lane(name, count, MAKERS[name](art, count), renderer);
  }

  /** Of the textures that have not been deleted. */
  get textureBytes(): number {
    const held = [...this.#bytesByTexture].filter(([texture]) => this.renderer.gl.isTexture(texture));
    return held.reduce((sum, [, bytes]) => sum + bytes, 0);
  }

  /** Moves every character, draws, and waits for the GPU. */
  frame(time: number): void {
    this.drawCalls = 0;
    for (let index = 0; index < this.count; index++) {
      const x = ((Math.imul(index, 0x9e3779b1) >>> 12) + time) % (WIDTH - 32);
      const y = ((Math.imul(index, 0x85ebca6b) >>> 12) + time) % (HEIGHT - 32);
      this.contender.move(index, x, y);
    }
    this.renderer.render(this.contender.stage);
    this.#wait();
  }

  /** Changes every coloring, and waits until the GPU has that. */
  recolor(round: number): void {
    this.contender.recolor(round, this.renderer);
    this.#wait();
  }

  #wait(): void {
    const { gl } = this.renderer;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
}

/** `counts` has the number of characters for each contender that runs. */
export async function race(counts: Record<string, number>, rounds: number): Promise<Result[]> {
  const art = recolor.Sheet.from(await asset("hero.png")).toImageData();
  const lanes: Lane[] = [];
  for (const [name, count] of Object.entries(counts)) lanes.push(await Lane.open(name, count, art));
  const WARM_UP = 3;
  for (let round = -WARM_UP; round < rounds; round++) {
    for (const lane of lanes) {
      const recolorTime = timed(() => lane.recolor(round + WARM_UP));
      const frameTime = timed(() => lane.frame(round + WARM_UP));
      if (round < 0) continue;
      lane.recolorTimes.push(recolorTime);
      lane.frameTimes.push(frameTime);
    }
    await new Promise((done) => setTimeout(done));
  }

  const results: Result[] = [];
  for (const lane of lanes) {
    const reference = await Lane.open("ours", lane.count, art);
    const [pixels, expected] = [lane, reference].map((each) => {
      each.recolor(1000);
      each.frame(7);
      return read(each.renderer.gl);
    });
    const frameMs = quantile(lane.frameTimes, 0.5);
    results.push({
      name: lane.name,
      characters: lane.count,
      frameMs,
      spread: (quantile(lane.frameTimes, 0.75) - quantile(lane.frameTimes, 0.25)) / frameMs,
      drawCalls: lane.drawCalls,
      textureBytes: lane.textureBytes,
      recolorMs: quantile(lane.recolorTimes, 0.5),
      wrongPixels: countDifferent(pixels, expected),
      colors: new Set(new Uint32Array(pixels.buffer)).size,
    });
  }
  return results;
}

export function device(): string {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  return `PixiJS ${pixi.VERSION} on ${names && gl?.getParameter(names.UNMASKED_RENDERER_WEBGL)}`;
}

function after(
  gl: WebGL2RenderingContext,
  name: "drawElements" | "drawArrays" | "texImage2D",
  note: (...args: number[]) => void,
): void {
  const original = gl[name].bind(gl) as (...args: number[]) => void;
  const noted = (...args: number[]): void => {
    original(...args);
    note(...args);
  };
  Object.assign(gl, { [name]: noted });
}

function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function quantile(times: number[], fraction: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * fraction)];
}
