// A page for making looks files. This starts it, and opens and saves files. `work.ts` has the idea.

import { init } from "../dist/index.js";
import { showArt } from "./art-view.js";
import { find, messageOf, say } from "./dom.js";
import { showLooks } from "./looks-view.js";
import { showParts } from "./parts-view.js";
import { Session } from "./session.js";
import { isLooksFile, type NamedBytes, withFiles, type Work } from "./work.js";

async function fetchFile(name: string): Promise<NamedBytes> {
  const response = await fetch(name);
  return { name, bytes: new Uint8Array(await response.arrayBuffer()) };
}

async function readFile(file: File): Promise<NamedBytes> {
  try {
    return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
  }
}

const [mage, mageLooks] = await Promise.all([fetchFile("mage.png"), fetchFile("mage.toml"), init()]);
const example: Work = {
  images: [mage],
  grid: { width: 96, height: 128 },
  looksName: mageLooks.name,
  looksText: new TextDecoder().decode(mageLooks.bytes),
};
const session = new Session(example);
let savedText = example.looksText;

async function open(list: FileList | null | undefined): Promise<void> {
  if (!list?.length) return;
  try {
    say("Loading.");
    const files = await Promise.all(Array.from(list, readFile));
    // Loading a painting takes a while, so the message is drawn first.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const { images, looksName } = session.work;
    const looksAwaitArt = images[0] === mage && looksName !== example.looksName;
    const names = files.map(({ name }) => name).join(", ");
    const isOpen = session.change((work) => withFiles(work, files, looksAwaitArt), `Opened ${names}.`);
    if (isOpen && files.some(isLooksFile)) savedText = session.work.looksText;
  } catch (error) {
    say(messageOf(error), true);
  }
}

function save(): void {
  const { looksName, looksText } = session.work;
  const link = document.createElement("a");
  link.download = looksName;
  link.href = URL.createObjectURL(new Blob([looksText], { type: "application/toml" }));
  link.click();
  URL.revokeObjectURL(link.href);
  savedText = looksText;
  say(`Saved ${looksName} to your downloads.`);
}

const chooser = find("#files", HTMLInputElement);
const undo = find("#undo", HTMLButtonElement);
find("#open", HTMLButtonElement).onclick = () => chooser.click();
chooser.onchange = () => {
  void open(chooser.files);
  // Otherwise choosing the same file again would be no change.
  chooser.value = "";
};
find("#save", HTMLButtonElement).onclick = save;
undo.onclick = () => session.undo();
session.addEventListener("colors", () => (undo.disabled = !session.canUndo));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void open(event.dataTransfer?.files);
});
addEventListener("beforeunload", (event) => {
  if (session.work.looksText !== savedText) event.preventDefault();
});

showArt(session);
showParts(session);
showLooks(session);
session.redraw();
say("Try it on this mage: pick a color below, or choose a part and click her.");
