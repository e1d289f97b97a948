// The packed package in an empty project, with the programs of the manual.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { init, Sheet } from "../dist/index.js";
import { expect, file, REPOSITORY, test } from "./support.js";

const PACKAGE = join(REPOSITORY, "js");
const programs = Array.from(
  file("docs/javascript.md")
    .toString()
    .matchAll(/```ts\n\/\/ (\S+)\n(.*?)```/gs),
);
let project: string;

function run(folder: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", env: { ...process.env, FORCE_COLOR: "0" } });
}

test.beforeAll(async () => {
  await init();
  project = mkdtempSync(join(tmpdir(), "recolor-"));
  const archive = run(PACKAGE, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", project).trim();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", "install", "--offline", "--no-audit", `./${archive}`);
  symlinkSync(join(PACKAGE, "node_modules/pixi.js"), join(project, "node_modules/pixi.js"));
  mkdirSync(join(project, "public"));
  for (const name of ["mage.png", "mage.toml"])
    copyFileSync(join(PACKAGE, "page", name), join(project, "public", name));
  for (const [, name, source] of programs) writeFileSync(join(project, name), source);
});

test.afterAll(() => rmSync(project, { recursive: true }));

test("its types hold for the manual's programs", () => {
  const names = programs.map(([, name]) => name);
  expect(names).toEqual(["webgl.ts", "pixi.ts", "node.ts"]);
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
  const types = ["--types", "node", "--typeRoots", join(PACKAGE, "node_modules/@types")];
  expect(run(project, join(PACKAGE, "node_modules/.bin/tsc"), ...options, ...types, ...names)).toBe("");
});

test("it runs in Node", () => {
  copyFileSync(join(project, "node.ts"), join(project, "node.js"));
  expect(run(project, process.execPath, "node.js")).toBe("384 128\n");
  const early = 'import { Batch } from "recolor-gl"; try { new Batch() } catch ({ message }) { console.log(message) }';
  expect(run(project, process.execPath, "--input-type=module", "-e", early)).toContain("`await init()` first");
});

for (const program of ["webgl.ts", "pixi.ts"]) {
  for (const stage of ["served", "built"]) {
    test(`${program} draws when ${stage} by Vite`, async ({ page }) => {
      const html = `<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="/${program}"></script>`;
      writeFileSync(join(project, "index.html"), html);
      const config = { root: project, logLevel: "error" as const };
      if (stage === "built") await build(config);
      const server = stage === "built" ? await preview(config) : await (await createServer(config)).listen();
      try {
        await page.goto(server.resolvedUrls?.local[0] ?? "");
        const countColors = async (): Promise<number> => {
          const png = await page.locator("canvas").screenshot({ path: test.info().outputPath("canvas.png") });
          const { data } = Sheet.from(png, { mode: "plain" }).toImageData();
          return new Set(new Uint32Array(data.buffer)).size;
        };
        // One mage has at most 256 colors, so these are several in different rows.
        await expect.poll(countColors).toBeGreaterThan(512);
      } finally {
        await page.goto("about:blank");
        await server.close();
      }
    });
  }
}
