// Loads the core, and passes requests through its memory. The worker and the page both have this.

/** @typedef {{memory: WebAssembly.Memory, buffer: (size: number) => number, answer: () => number}} Exports */

/**
 * @param {string} base64 The module, gzipped.
 * @returns {Promise<Exports>}
 */
export async function loadModule(base64) {
  const digits = atob(base64);
  const packed = new Uint8Array(digits.length);
  for (let at = 0; at < digits.length; at++) packed[at] = digits.charCodeAt(at);
  const unpacked = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer());
  return /** @type {Exports} */ (instance.exports);
}

/**
 * A module that has failed must not be used again, and its reply says so.
 * @param {Promise<Exports>} loading
 * @param {string} request JSON.
 */
export async function exchange(loading, request) {
  try {
    const module = await loading;
    const bytes = new TextEncoder().encode(request);
    bufferOf(module, bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(bufferOf(module, module.answer())));
  } catch (error) {
    const advice = "If a site shows this page, save it as a file and open that.";
    return { error: `the model could not run here. ${advice} (${error})`, isBroken: true };
  }
}

/** @type {(module: Exports, size: number) => Uint8Array} */
function bufferOf(module, size) {
  // The call may grow the memory, so it comes first.
  const address = module.buffer(size) >>> 0;
  return new Uint8Array(module.memory.buffer, address, size);
}
