// Asks the core. It runs in a worker, which can be stopped, or else here if workers are forbidden.

import { exchange, loadModule } from "./wasm.js";

/**
 * @typedef {{chosen: string, choices: string[]}} List
 * @typedef {{python: List, platform: List, runsCode: boolean}} Offers
 * @typedef {{marks: Record<string, string>, firstTries: Record<string, object>}} Progress
 * @typedef {{remark: string, button: string, key: string, value: string | null}} Suggestion
 * @typedef {{remark: string, action?: "copy" | "show-steps" | "type-input", command?: string}} NextStep
 * @typedef {object} Reply The fields are described in request.rs.
 * @property {string} [answer]
 * @property {string} [error]
 * @property {NextStep} [nextStep]
 * @property {string[]} [damagedKeys]
 * @property {string} [lesson]
 * @property {Progress} [progress]
 * @property {boolean} [isValid]
 * @property {Offers} [offers]
 * @property {string} [mode]
 * @property {Suggestion} [suggestion]
 * @property {boolean} [isBroken]
 */

/** A worker that has not started after this many milliseconds is taken to be forbidden. */
const WORKER_PATIENCE = 3000;

class Core {
  /** @type {{request: string, resolve: (reply: Reply | null) => void}[]} In the order of asking. */
  waiting = [];
  /** @type {Worker | null} */
  worker = null;
  /** @type {ReturnType<typeof loadModule> | null} Only where there is no worker. */
  module = null;
  startTimer = 0;

  start() {
    try {
      const script = new Blob([one("#worker").textContent], { type: "text/javascript" });
      this.worker = new Worker(URL.createObjectURL(script));
    } catch {
      this.doWithoutWorker();
      return;
    }
    this.startTimer = window.setTimeout(() => this.doWithoutWorker(), WORKER_PATIENCE);
    this.worker.onerror = () => this.doWithoutWorker();
    this.worker.onmessage = ({ data }) => {
      clearTimeout(this.startTimer);
      if (data === "started") return;
      this.waiting.shift()?.resolve(data);
      if (data.isBroken) this.restart();
    };
    this.worker.postMessage(one("#wasm").textContent);
  }

  stop() {
    clearTimeout(this.startTimer);
    this.worker?.terminate();
    this.worker = null;
  }

  /** Gives up what the worker is doing. Whoever is still waiting gets null. */
  restart() {
    if (!this.worker) return;
    this.stop();
    for (const { resolve } of this.waiting.splice(0)) resolve(null);
    this.start();
  }

  doWithoutWorker() {
    this.stop();
    for (const { request, resolve } of this.waiting.splice(0)) this.askHere(request).then(resolve);
  }

  /** @type {(request: string) => Promise<Reply>} */
  async askHere(request) {
    this.module ??= loadModule(one("#wasm").textContent);
    const reply = await exchange(this.module, request);
    if (reply.isBroken) this.module = null;
    return reply;
  }

  /** @type {(wanted: string, link?: string, more?: object) => Promise<Reply | null>} */
  ask(wanted, link = "", more = {}) {
    const request = JSON.stringify({ wanted, link, ...more }, withoutLoneSurrogates);
    if (!this.worker) return this.askHere(request);
    this.worker.postMessage(request);
    return new Promise((resolve) => this.waiting.push({ request, resolve }));
  }
}

/** A box may hold half of a character, which Rust's strings can't. @type {(key: string, value: unknown) => unknown} */
function withoutLoneSurrogates(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

export const core = new Core();
