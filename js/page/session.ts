// The work that is open, its history, and what the artist has selected. The views draw from this.

import type { Looks } from "../dist/index.js";
import { messageOf, say } from "./dom.js";
import { Loaded, withEdit, type Work } from "./work.js";

export class Session extends EventTarget {
  loaded: Loaded;
  /** The part that a click adds to. With none, a click starts a new one. */
  target: string | undefined;
  /** The frame that the art and the parts show. */
  frame = 0;
  #work: Work;
  readonly #history: Work[] = [];
  /** The picker that made the last edit, if one did. */
  #picker: object | undefined;

  constructor(work: Work) {
    super();
    this.#work = work;
    this.loaded = new Loaded(work);
  }

  get work(): Work {
    return this.#work;
  }

  get canUndo(): boolean {
    return this.#history.length > 0;
  }

  /** Goes on with other work, or says why not. It returns whether it did. */
  change(make: (work: Work) => Work, message: string): boolean {
    const before = this.#work;
    let succeeded = false;
    try {
      this.#load(make(before));
      this.#history.push(before);
      succeeded = true;
      say(message);
    } catch (error) {
      say(messageOf(error), true);
    }
    this.redraw();
    return succeeded;
  }

  edit(edit: (looks: Looks) => void, message: string): boolean {
    return this.change((work) => withEdit(work, edit), message);
  }

  /** Colors are set many times a second, and need no loading. Those from one picker in a row are one step of undo. */
  setColors(picker: object, look: string, part: string, colors: string[]): void {
    if (picker !== this.#picker) this.#history.push(this.#work);
    this.#picker = picker;
    this.loaded.looks.setColors(look, part, colors);
    this.#work = { ...this.#work, looksText: this.loaded.looks.encode() };
    this.dispatchEvent(new Event("colors"));
  }

  undo(): void {
    const work = this.#history.pop();
    if (!work) return;
    this.#load(work);
    say("Undone.");
    this.redraw();
  }

  select(target: string | undefined): void {
    this.target = target;
    this.dispatchEvent(new Event("target"));
  }

  showFrame(frame: number): void {
    this.frame = frame;
    this.dispatchEvent(new Event("frame"));
  }

  redraw(): void {
    if (this.target !== undefined && !this.loaded.looks.parts.has(this.target)) this.target = undefined;
    this.frame = Math.min(this.frame, this.loaded.frames.length - 1);
    for (const name of ["work", "frame", "target", "colors"]) this.dispatchEvent(new Event(name));
  }

  #load(work: Work): void {
    const loaded = new Loaded(work);
    this.loaded.dispose();
    this.loaded = loaded;
    this.#work = work;
    this.#picker = undefined;
  }
}
