// Runs the core off the page's thread. The first message is the module, and each later one a request.

import { exchange, loadModule } from "./wasm.js";

/** @type {ReturnType<typeof loadModule> | undefined} */
let loading;

self.onmessage = async ({ data }) => {
  if (loading) self.postMessage(await exchange(loading, data));
  else loading = loadModule(data);
};
self.postMessage("started");
