/** An animation, from `Sheet.clip`. It is plain JavaScript, so each sprite can ask it in each frame. */
export class Clip {
  /** How long one run takes, in milliseconds. */
  readonly duration: number = 0;
  readonly #frames: number[] = [];
  /** When each step ends, from the start of the clip. */
  readonly #ends: number[] = [];

  /** @param steps Each frame's number, and for how many milliseconds it shows. */
  constructor(steps: Iterable<readonly [frame: number, duration: number]>) {
    for (const [frame, duration] of steps) {
      this.duration += duration;
      this.#frames.push(frame);
      this.#ends.push(this.duration);
    }
    if (!(this.duration > 0)) throw new RangeError("a clip needs a frame that lasts longer than 0");
  }

  /** The number of the frame that shows after so many milliseconds, with the clip looping. */
  frameAt(time: number): number {
    return this.frameAtOnce(time - Math.floor(time / this.duration) * this.duration);
  }

  /** As `frameAt`, with the clip stopping on its last frame. */
  frameAtOnce(time: number): number {
    const ends = this.#ends;
    let step = 0;
    while (ends[step] <= time && ends[step] < this.duration) step++;
    return this.#frames[step];
  }
}
