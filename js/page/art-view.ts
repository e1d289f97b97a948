// The art, enlarged, where the artist points at shades, and the controls for how it is loaded.

import { find, paint, say } from "./dom.js";
import type { Session } from "./session.js";
import { moveShade, unusedName } from "./work.js";

const STEPS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);
const LONG_STEP = 8;

export function showArt(session: Session): void {
  const canvas = find("#art", HTMLCanvasElement);
  const slider = find("#frame", HTMLInputElement);
  slider.oninput = () => session.showFrame(slider.valueAsNumber);
  session.addEventListener("frame", () => {
    const { frames } = session.loaded;
    const frame = frames[session.frame];
    paint(canvas, frame);
    find("#easel", HTMLElement).style.setProperty("--aspect", String(frame.width / frame.height));
    slider.max = String(frames.length - 1);
    slider.valueAsNumber = session.frame;
    slider.disabled = frames.length === 1;
  });
  session.addEventListener("target", () => {
    find("#target", HTMLElement).textContent = session.target ?? "a new part";
  });

  canvas.onclick = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    // A click is reported at the corner of a pixel of the screen, and is meant for its center.
    const x = ((clientX + 0.5 - box.left) / box.width) * canvas.width;
    const y = ((clientY + 0.5 - box.top) / box.height) * canvas.height;
    addShade(session, clamp(Math.floor(x), canvas.width), clamp(Math.floor(y), canvas.height));
  };
  followKeys(session, canvas);
  showLoading(session);
}

function followKeys(session: Session, canvas: HTMLCanvasElement): void {
  const cursor = find("#cursor", HTMLElement);
  let x = -1;
  let y = -1;
  const moveTo = (newX: number, newY: number): void => {
    x = clamp(newX, canvas.width);
    y = clamp(newY, canvas.height);
    cursor.style.left = `${((x + 0.5) / canvas.width) * 100}%`;
    cursor.style.top = `${((y + 0.5) / canvas.height) * 100}%`;
  };
  canvas.onfocus = () => (x < 0 ? moveTo(canvas.width >> 1, canvas.height >> 1) : moveTo(x, y));
  canvas.onkeydown = (event) => {
    const step = STEPS.get(event.key);
    const length = event.shiftKey ? LONG_STEP : 1;
    if (step) {
      moveTo(x + step[0] * length, y + step[1] * length);
      say(`${x}, ${y} is ${shadeAt(session, x, y) ?? "transparent"}.`);
    } else if (event.key === "Enter" || event.key === " ") {
      addShade(session, x, y);
    } else {
      return;
    }
    event.preventDefault();
  };
}

function showLoading(session: Session): void {
  const soft = find("#soft", HTMLInputElement);
  const width = find("#grid-width", HTMLInputElement);
  const height = find("#grid-height", HTMLInputElement);
  soft.onchange = () => session.edit((looks) => (looks.soft = soft.checked), "Loaded the art again.");
  width.onchange = height.onchange = () => {
    const grid = { width: width.valueAsNumber, height: height.valueAsNumber };
    if (!Object.values(grid).every((side) => Number.isInteger(side) && side > 0)) {
      return say("A frame's width and height are whole numbers of pixels.", true);
    }
    session.change((work) => ({ ...work, grid }), `Cut the art into frames of ${grid.width} x ${grid.height}.`);
  };
  session.addEventListener("work", () => {
    const { looks, frames, sheets } = session.loaded;
    soft.checked = looks.soft;
    width.valueAsNumber = frames[0].width;
    height.valueAsNumber = frames[0].height;
    const bringsFrames = !session.work.grid && frames.length > sheets.length;
    find("#grid", HTMLElement).hidden = bringsFrames;
  });
}

function addShade(session: Session, x: number, y: number): void {
  const shade = shadeAt(session, x, y);
  if (!shade) return say("That pixel is transparent. Point at the part itself.", true);
  const part = session.target ?? unusedName("part", session.loaded.looks.parts.keys());
  if (session.edit((looks) => moveShade(looks, shade, part), `Added ${shade} to ${part}.`)) session.select(part);
}

function shadeAt({ loaded, frame }: Session, x: number, y: number): string | undefined {
  const { data, width } = loaded.frames[frame];
  const [red, green, blue, alpha] = data.subarray((y * width + x) * 4);
  if (!alpha) return undefined;
  return `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
}

function clamp(place: number, length: number): number {
  return Math.max(0, Math.min(place, length - 1));
}
