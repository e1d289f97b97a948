// A card for each look: the art in it, animated, and a picker for each part.

import { Clip } from "../dist/index.js";
import { afterFocusHasMoved, find, fromTemplate, label, messageOf, paint, refill } from "./dom.js";
import type { Session } from "./session.js";
import { type Loaded, unusedName } from "./work.js";

class Card {
  readonly element = fromTemplate("look-card");
  readonly #canvas = find("canvas", HTMLCanvasElement, this.element);
  /** `undefined` once a color has changed, so that a drag recolors at most once for each frame of the screen. */
  #frames: ImageData[] | undefined;
  #shown: ImageData | undefined;

  constructor(
    private readonly session: Session,
    private readonly name: string,
  ) {
    label(this.#canvas, `The look ${name}`);
    label(find(".remove", HTMLButtonElement, this.element), `Remove the look ${name}`).onclick = () =>
      session.edit((looks) => looks.removeLook(name), `Removed ${name}.`);
    const field = label(find(".name", HTMLInputElement, this.element), `Name of the look ${name}`);
    field.value = name;
    field.onchange = () => {
      const newName = field.value.trim();
      afterFocusHasMoved(() =>
        session.edit((looks) => looks.renameLook(name, newName), `Renamed ${name} to ${newName}.`),
      );
    };
    for (const part of session.loaded.looks.parts.keys()) this.element.append(this.#colorLine(part));
  }

  show(frame: number): void {
    this.#frames ??= this.#recolored();
    const image = this.#frames.at(frame);
    this.#canvas.hidden = !image;
    if (image && image !== this.#shown) paint(this.#canvas, image);
    this.#shown = image;
  }

  #recolored(): ImageData[] {
    const error = find(".error", HTMLElement, this.element);
    try {
      error.textContent = "";
      return this.session.loaded.framesIn(this.name);
    } catch (cause) {
      error.textContent = messageOf(cause);
      return [];
    }
  }

  #colorLine(part: string): HTMLElement {
    const { session, name } = this;
    const line = fromTemplate("color-line");
    const picker = label(find("input", HTMLInputElement, line), `Color of ${part} in ${name}`);
    const reset = label(find("button", HTMLButtonElement, line), `Give ${part} its own color in ${name}`);
    // The art may have none of the part, and the part's own card then says so.
    const info = session.loaded.partInfos.get(part);
    const ownColor = info instanceof Error ? undefined : info?.main;
    const update = (): void => {
      const colors = session.loaded.looks.getColors(name, part);
      const middle = colors.at(colors.length >> 1) ?? ownColor ?? "#000000";
      picker.value = middle.slice(0, "#rrggbb".length);
      reset.disabled = colors.length === 0;
      find("span", HTMLElement, line).textContent = colors.length > 1 ? `${part} (a ramp)` : part;
    };
    const set = (control: HTMLElement, colors: string[]): void => {
      session.setColors(control, name, part, colors);
      this.#frames = undefined;
      update();
    };
    picker.disabled = ownColor === undefined;
    picker.oninput = () => set(picker, [picker.value]);
    reset.onclick = () => {
      picker.focus();
      set(reset, []);
    };
    update();
    return line;
  }
}

export function showLooks(session: Session): void {
  const play = find("#play", HTMLInputElement);
  const clipChoice = find("#clip", HTMLSelectElement);
  let cards: Card[] = [];
  let clip = wholeClip(session.loaded);
  const chooseClip = (): void => {
    const { loaded } = session;
    clip = clipChoice.selectedIndex > 0 ? loaded.sheets[0].clip(clipChoice.value) : wholeClip(loaded);
  };
  clipChoice.onchange = chooseClip;
  play.checked = !matchMedia("(prefers-reduced-motion)").matches;
  find("#add-look", HTMLButtonElement).onclick = () => {
    const name = unusedName("look", session.loaded.looks.names);
    session.edit((looks) => looks.addLook(name), `Added ${name}.`);
  };

  session.addEventListener("work", () => {
    const { looks, sheets } = session.loaded;
    cards = looks.names.map((name) => new Card(session, name));
    const elements = cards.map(({ element }) => element);
    refill(find("#looks", HTMLElement), elements);

    const chosen = clipChoice.value;
    const tags = sheets[0].clipNames.map((tag) => new Option(tag, tag, false, tag === chosen));
    clipChoice.replaceChildren(new Option("All frames", ""), ...tags);
    clipChoice.hidden = tags.length === 0;
    chooseClip();
  });

  requestAnimationFrame(function animate(time) {
    requestAnimationFrame(animate);
    for (const card of cards) card.show(play.checked ? clip.frameAt(time) : session.frame);
  });
}

function wholeClip({ sheets }: Loaded): Clip {
  const frames = sheets.flatMap((sheet) => sheet.frames);
  // Aseprite allows frames of no time.
  return new Clip(frames.map(({ duration }, index) => [index, Math.max(duration, 1)]));
}
