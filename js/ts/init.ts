// Loads the WebAssembly, which nothing else may call before.

import instantiate from "../wasm/recolor.js";

let loading: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;

/**
 * Loads the WebAssembly. Await it before all else. Calling it again does no harm.
 *
 * @param wasm Where `recolor-gl/recolor.wasm` is, or its bytes. By default it is found beside the package's code.
 */
export function init(wasm?: string | URL | Response | BufferSource | WebAssembly.Module): Promise<void> {
  loading ??= load(wasm).catch((error: unknown) => {
    // So that a download that failed can be tried again.
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(wasm: Parameters<typeof init>[0]): Promise<void> {
  wasm ??= new URL("../wasm/recolor_bg.wasm", import.meta.url);
  // Node cannot fetch a file, and an import of `node:fs` would trouble bundlers.
  if (wasm instanceof URL && wasm.protocol === "file:" && typeof process !== "undefined") {
    wasm = new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(wasm));
  }
  ({ memory } = await instantiate({ module_or_path: wasm }));
}

/** @internal Each way of making a first object calls this, for its error. */
export function loadedMemory(): WebAssembly.Memory {
  if (!memory) throw new Error("recolor-gl is not loaded yet; `await init()` first");
  return memory;
}
