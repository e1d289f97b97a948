// The page for making looks, used as an artist would.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { init, Looks, Sheet } from "../dist/index.js";
import { command, expect, file, test } from "./support.js";

type Files = Record<string, Buffer | string>;

const HERO: Files = { "hero.png": file("examples/assets/hero.png"), "hero.toml": file("examples/assets/hero.toml") };

test.use({ reducedMotion: "reduce" });
test.beforeAll(() => init());
test.beforeEach(async ({ page }) => {
  await page.goto("/js/page/");
  await expect(page.getByRole("status")).toContainText("Try it");
});

async function drop(page: Page, files: Files): Promise<void> {
  const contents = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]] as const);
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of contents) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect(page.getByRole("status")).not.toContainText("Loading");
}

async function saved(page: Page): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save looks file" }).press("Enter");
  return readFileSync(await (await download).path(), "utf8");
}

/** A canvas's pixels, once the page has had a frame to draw them. */
function pixelsOf(canvas: Locator): Promise<number[]> {
  return canvas.evaluate(async (canvas: HTMLCanvasElement) => {
    await new Promise(requestAnimationFrame);
    return [...(canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [])];
  });
}

/** A canvas keeps colors multiplied by alpha, so only that product can be compared. */
function premultiplied(rgba: ArrayLike<number>): string {
  return Array.from(rgba, (value, at) => (at % 4 === 3 ? value : Math.round((value * rgba[at | 3]) / 255))).join();
}

/** Checks each frame of a look against what `recolor export` makes of the saved file. */
async function expectExported(
  page: Page,
  look: string,
  images: Files,
  grid?: { width: number; height: number },
): Promise<void> {
  const folder = test.info().outputPath(look);
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries({ ...images, "saved.toml": await saved(page) })) {
    writeFileSync(join(folder, name), bytes);
  }
  const names = Object.keys(images).filter((name) => !name.includes("mask"));
  const outputs = names.length > 1 ? names.map((name) => `out/${name}`) : ["out.png"];
  command(
    folder,
    "export",
    ...names,
    "--looks=saved.toml",
    `--look=${look}`,
    "-o",
    names.length > 1 ? "out" : "out.png",
  );
  const frames = outputs.flatMap((name) =>
    Sheet.from(readFileSync(join(folder, name)), { mode: "plain", grid }).toFrames(),
  );
  for (const [index, frame] of frames.entries()) {
    if (frames.length > 1) await page.getByRole("slider").fill(String(index));
    const shown = await pixelsOf(page.getByRole("img", { name: `The look ${look}` }));
    expect(premultiplied(shown) === premultiplied(frame.data), `frame ${index} of ${look}`).toBe(true);
  }
}

async function clickArt(page: Page, x: number, y: number): Promise<void> {
  const art = page.getByRole("application");
  const scale = await art.evaluate((canvas: HTMLCanvasElement) => canvas.getBoundingClientRect().width / canvas.width);
  await art.click({ position: { x: (x + 0.5) * scale, y: (y + 0.5) * scale } });
}

test("it opens with the mage, shows what export gives as a color is dragged, and asks for nothing more", async ({
  page,
}) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const druid = page.getByRole("img", { name: "The look druid" });
  const before = await pixelsOf(druid);
  // A drag sends only `input` events.
  await page.getByLabel("Color of robe in druid", { exact: true }).evaluate((picker: HTMLInputElement) => {
    for (picker.value of ["#102030", "#e02080"]) picker.dispatchEvent(new Event("input"));
  });
  expect((await pixelsOf(druid)).join()).not.toBe(before.join());
  await page.screenshot({ path: test.info().outputPath("mage.png"), fullPage: true });
  await expectExported(page, "druid", { "mage.png": file("examples/assets/mage.png") }, { width: 96, height: 128 });
  expect(await saved(page)).toBe(file("examples/assets/mage.toml").toString().replace("#3c9c48", "#e02080"));
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await saved(page)).toBe(file("examples/assets/mage.toml").toString());
  expect(requests).toEqual([]);
});

test("it proposes parts for a character's frames, and plays them", async ({ page }) => {
  const frames = { "walk-2.png": HERO["hero.png"], "walk-10.png": file("examples/assets/sword.png") };
  await drop(page, Object.fromEntries(Object.entries(frames).reverse()));
  const { parts } = Looks.propose(Object.values(frames).map((bytes) => Buffer.from(bytes)));
  await expect(page.locator("#parts li")).toHaveCount(parts.size);
  await page.getByLabel(`Color of ${[...parts.keys()][1]} in look-1`, { exact: true }).fill("#20e0a0");
  await expectExported(page, "look-1", frames);

  await page.getByLabel("Play").check();
  const seen = new Set<string>();
  const look = page.getByRole("img", { name: "The look look-1" });
  await expect.poll(async () => seen.add((await pixelsOf(look)).join()).size, { intervals: [30] }).toBe(2);
});

test("an Aseprite file brings its frames and tags", async ({ page }) => {
  const path = "tests/fixtures/reports/tag_repeat.aseprite";
  const sheet = Sheet.from(file(path));
  await drop(page, { [basename(path)]: file(path) });
  await expect(page.getByLabel("Clip").getByRole("option")).toHaveText(["All frames", ...sheet.clipNames]);
  await page.locator("[type=color]").first().fill("#20e0a0");
  const { width, height } = sheet.frames[0];
  await expectExported(page, "look-1", { [basename(path)]: file(path) }, { width, height });
});

test("a looks file brings its mask", async ({ page }) => {
  const toml =
    'version = 2\nmask = "art/mask.png"\n[parts]\nall = { mask = "#3c6ec8" }\n[looks.red]\nall = "#ff0000"\n';
  await drop(page, { "hero.png": HERO["hero.png"], "hero.toml": toml });
  await expect(page.getByRole("status")).toContainText('needs the mask "art/mask.png"');
  const images = { "hero.png": HERO["hero.png"], "mask.png": HERO["hero.png"] };
  await drop(page, { ...images, "hero.toml": toml.replace("art/", "") });
  await expectExported(page, "red", images);
});

test("clicks move shades between parts, each card shows its pixels, and comments stay", async ({ page }) => {
  await drop(page, HERO);
  const { data, width } = Sheet.from(Buffer.from(HERO["hero.png"])).toImageData();
  const colors: string[] = Buffer.from(data).toString("hex").match(/.{8}/g) ?? [];
  const click = (shade: string): Promise<void> => {
    const pixel = colors.indexOf(`${shade}ff`);
    return clickArt(page, pixel % width, Math.floor(pixel / width));
  };
  await click("5aa0e6");
  await click("e65a50");
  await page.getByLabel("Name of the part part-1").fill("<b>trim</b>");
  await page.keyboard.press("Enter");
  await expect(page.locator("#target")).toHaveText("<b>trim</b>");

  const card = await pixelsOf(page.locator("#parts canvas").last());
  const opaque = colors.filter((_, pixel) => card[pixel * 4 + 3] === 255);
  expect(opaque).toEqual(colors.filter((color) => ["5aa0e6ff", "e65a50ff"].includes(color)));

  await page.getByLabel("Add shades to pants").check();
  await click("f2c09a");
  await clickArt(page, 0, 0);
  await expect(page.getByRole("status")).toContainText("transparent");
  const text = await saved(page);
  expect(text).toContain('tunic = "#2e9e4b" # one color: the shades follow');
  const { parts } = new Looks(text);
  expect(parts.get("<b>trim</b>")?.shades).toEqual(["#5aa0e6", "#e65a50"]);
  expect(parts.get("tunic")?.shades).toEqual(["#3c6ec8", "#2d4691"]);
  expect(parts.get("pants")?.shades).toContain("#f2c09a");
  await expectExported(page, "elder", { "hero.png": HERO["hero.png"] });
});

test("a bad file gets a message, and the work so far stays", async ({ page }) => {
  await page.getByLabel("Color of orb in druid", { exact: true }).fill("#123456");
  const work = await saved(page);
  const cases: [Files, string][] = [
    [{ "cut.png": Buffer.from(HERO["hero.png"]).subarray(0, 90) }, "cut.png: the image is damaged"],
    [{ ...HERO, "art.psd": "8BPS" }, "art.psd: this is a Photoshop document"],
    [{ "empty.png": "" }, "empty.png: it is empty"],
    [{ "bad.toml": "version = 2\n[parts]\nhair = 3" }, "bad.toml, line 3"],
    [{ "hero.toml": HERO["hero.toml"] }, "mage.png: the art needs"],
    [{ ...HERO, "other.toml": "version = 2" }, "one looks file at a time"],
  ];
  for (const [files, cause] of cases) {
    await drop(page, files);
    await expect(page.getByRole("status")).toContainText(cause);
    expect(await saved(page)).toBe(work);
  }
  await page.getByLabel("Name of the look druid").fill("warlock");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText("already");

  await drop(page, { "hero.png": HERO["hero.png"] });
  expect(await saved(page)).not.toBe(work);
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await saved(page)).toBe(work);
});

test("it works by keyboard in a narrow window", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const tabTo = async (name: string): Promise<void> => {
    const control = page.getByLabel(name, { exact: true }).or(page.getByRole("button", { name, exact: true }));
    for (let presses = 0; !(await control.evaluate((element) => element.matches(":focus"))); presses++) {
      expect(presses, `Tab reaches ${name}`).toBeLessThan(80);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("The art");
  for (const key of ["Shift+ArrowDown", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(page.getByRole("status")).toContainText("47, 72 is #");
  await page.keyboard.press("Enter");
  await tabTo("Name of the part part-1");
  await page.keyboard.type("belt");
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Remove the part belt")).toBeFocused();
  await tabTo("Add a look");
  await page.keyboard.press("Enter");
  await tabTo("Remove the look warlock");
  await page.keyboard.press("Enter");
  await tabTo("Color of belt in look-1");

  const looks = new Looks(await saved(page));
  expect([[...looks.parts.keys()].at(-1), looks.names]).toEqual(["belt", ["druid", "look-1"]]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.screenshot({ path: test.info().outputPath("narrow.png"), fullPage: true });
});
