"use strict";
// Runs the core off the page's thread. The first message is the module, gzipped and in base64.

/** @typedef {{memory: WebAssembly.Memory, letter: (size: number) => number, answer: () => number}} Exports */

/** @type {Promise<Exports> | undefined} */
let loading;

/** @param {string} base64 */
async function load(base64) {
  const digits = atob(base64);
  const packed = new Uint8Array(digits.length);
  for (let at = 0; at < digits.length; at++) packed[at] = digits.charCodeAt(at);
  const unpacked = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer());
  return /** @type {Exports} */ (instance.exports);
}

/** @type {(core: Exports, request: string) => string} */
function exchange(core, request) {
  /** @param {number} size */
  const letter = (size) => {
    const address = core.letter(size) >>> 0;
    return new Uint8Array(core.memory.buffer, address, size);
  };
  const bytes = new TextEncoder().encode(request);
  letter(bytes.length).set(bytes);
  return new TextDecoder().decode(letter(core.answer()));
}

self.onmessage = async ({ data }) => {
  if (!loading) return void (loading = load(data));
  try {
    self.postMessage(JSON.parse(exchange(await loading, data)));
  } catch (error) {
    self.postMessage({ error: `the model could not run here (${error})`, isBroken: true });
  }
};
