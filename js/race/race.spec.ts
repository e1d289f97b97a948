// `npm run race`: 10,000 characters in 1,024 colorings, against PixiJS's own ways. It fails if their pixels differ.

import { gzipSync } from "node:zlib";
import { readdirSync } from "node:fs";
import type { JSHandle } from "@playwright/test";
import { expect, file, openLab, test } from "../test/support.js";
import type { Result } from "./lanes.js";

const CHARACTERS = 10_000;
const FILTERS = "color-replace filters";

test("the race", async ({ page, browser }) => {
  const run = async (counts: Record<string, number>, rounds: number): Promise<Result[]> => {
    await openLab(page);
    const lanes: JSHandle<typeof import("./lanes.js")> = await page.evaluateHandle('import("/js/race/lanes.js")');
    console.log(`Chromium ${browser.version()}, ${await lanes.evaluate(({ device }) => device())}`);
    return lanes.evaluate(({ race }, { counts, rounds }) => race(counts, rounds), { counts, rounds });
  };
  // The filters get as many characters as they can draw in the time that baked textures take for all.
  const [baked, filtered] = await run({ "a texture for each coloring": CHARACTERS, [FILTERS]: 200 }, 5);
  const bearable = Math.min(CHARACTERS, Math.round((filtered.characters * baked.frameMs) / filtered.frameMs));
  const results = await run(
    {
      ours: CHARACTERS,
      "a texture for each coloring": CHARACTERS,
      "all baked into one atlas": CHARACTERS,
      "that atlas, as particles": CHARACTERS,
      [FILTERS]: bearable,
    },
    41,
  );

  console.table(
    results.map((result) => ({
      way: result.name,
      characters: result.characters,
      "frame, ms": result.frameMs.toFixed(1),
      spread: `${Math.round(result.spread * 100)}%`,
      "draw calls": result.drawCalls,
      "textures, MiB": (result.textureBytes / 2 ** 20).toFixed(2),
      "recoloring, ms": result.recolorMs.toFixed(1),
    })),
  );
  const scripts = readdirSync(new URL("../dist", import.meta.url)).filter((name) => name.endsWith(".js"));
  const code = Buffer.concat([file("js/wasm/recolor.js"), ...scripts.map((name) => file(`js/dist/${name}`))]);
  const gzipped = (bytes: Buffer): number => Math.round(gzipSync(bytes, { level: 9 }).length / 1000);
  console.log(
    `Gzipped: ${gzipped(file("js/wasm/recolor_bg.wasm"))} kB of WebAssembly, and ${gzipped(code)} kB of JavaScript`,
  );

  for (const { name, wrongPixels, colors, characters } of results) {
    expect.soft(wrongPixels, name).toBe(0);
    expect.soft(colors, name).toBeGreaterThan(Math.min(characters, 1024));
  }
  expect(results[0].drawCalls).toBe(1);
});
