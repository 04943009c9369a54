// Loads the core, and passes requests through its memory. The worker and the page both use this.

/** @typedef {{memory: WebAssembly.Memory, buffer: (size: number) => number, answer: () => number}} Exports */

/**
 * @param {string} base64 The module, gzipped.
 * @returns {Promise<Exports>}
 */
export async function loadModule(base64) {
  const unpacked = new Response(bytesOf(base64)).body?.pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "application/wasm" };
  const { instance } = await WebAssembly.instantiateStreaming(new Response(unpacked, { headers }));
  return /** @type {Exports} */ (instance.exports);
}

/** A browser from before 2025 has only `atob`, which is slower. @param {string} base64 */
function bytesOf(base64) {
  // @ts-expect-error It is newer than the library that the types are checked against.
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const digits = atob(base64);
  const bytes = new Uint8Array(digits.length);
  for (let at = 0; at < digits.length; at++) bytes[at] = digits.charCodeAt(at);
  return bytes;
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
