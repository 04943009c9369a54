/** @typedef {{error?: string, isBroken?: boolean} & Record<string, any>} Reply */

/** The core in a worker. It answers in the order of asking, and can be stopped in mid-thought. */
// oxlint-disable-next-line no-unused-vars -- playground.js uses it
class Core {
  /** @type {((reply: Reply | null) => void)[]} */
  waiting = [];
  worker = this.start();

  start() {
    const script = new Blob([one("#worker").textContent ?? ""], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(script));
    worker.postMessage(one("#wasm").textContent);
    worker.onmessage = ({ data }) => {
      this.waiting.shift()?.(data);
      if (data.isBroken) this.restart();
    };
    return worker;
  }

  /** Whoever is still waiting gets null. */
  restart() {
    this.worker.terminate();
    this.waiting.splice(0).forEach((resolve) => resolve(null));
    this.worker = this.start();
  }

  /** @type {(wanted: string, link?: string) => Promise<Reply | null>} */
  ask(wanted, link = "") {
    this.worker.postMessage(`${wanted}#${link}`);
    return new Promise((resolve) => this.waiting.push(resolve));
  }
}
