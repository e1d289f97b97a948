// Small helpers for the page's elements. Names from files only ever become text, never markup.

/** Larger pictures are mostly shown smaller than they are, where sharp pixels would be noise. */
const LARGEST_ENLARGED = 256;

export function find<T extends Element>(selector: string, kind: new () => T, within: ParentNode = document): T {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

export function fromTemplate(id: string): HTMLElement {
  const copy = document.importNode(find(`#${id}`, HTMLTemplateElement).content, true);
  return find("*", HTMLElement, copy);
}

/** Names a control for screen readers, and for the pointer. */
export function label<T extends HTMLElement>(control: T, name: string): T {
  control.ariaLabel = name;
  control.title = name;
  return control;
}

/** Replaces a list's items. The keyboard's focus goes to the control that is now where it was. */
export function refill(list: HTMLElement, items: readonly HTMLElement[]): void {
  const controls = (): HTMLElement[] => [...list.querySelectorAll<HTMLElement>("input, button")];
  const place = controls().findIndex((control) => control === document.activeElement);
  list.replaceChildren(...items);
  if (place >= 0) {
    const usable = controls()
      .slice(0, place + 1)
      .filter((control) => !control.matches(":disabled"));
    usable.at(-1)?.focus();
  }
}

export function paint(canvas: HTMLCanvasElement, image: ImageData): void {
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  canvas.classList.toggle("enlarged", Math.max(image.width, image.height) <= LARGEST_ENLARGED);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

export function say(message: string, isError = false): void {
  const line = find("#message", HTMLElement);
  line.textContent = message;
  line.classList.toggle("error", isError);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A text field reports its change while Tab is still leaving it. Replacing it just then would lose the focus. */
export function afterFocusHasMoved(work: () => void): void {
  setTimeout(work);
}
