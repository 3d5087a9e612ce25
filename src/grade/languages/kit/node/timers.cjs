// @ts-check
// A game's timers, on a clock that jumps to the next one. Pauses take no time but keep their order.
"use strict";
const { promisify } = require("util");

/** @typedef {(...rest: unknown[]) => void} Callback */
/** @typedef {{ due: number, isReferenced: boolean, run: () => void }} Timer */

class Timers {
  constructor() {
    this.now = 0;
    /** @type {Set<Timer>} In the order in which they were set. */
    this.pending = new Set();
    /** @type {(delay?: number, value?: unknown) => Promise<unknown>} */
    this.pause = (delay, value) => new Promise((resolve) => this.add(false, resolve, delay, value));
    const clear = (/** @type {Timer} */ timer) => void this.pending.delete(timer);
    this.functions = {
      setTimeout: Object.assign(this.add.bind(this, false), { [promisify.custom]: this.pause }),
      setInterval: this.add.bind(this, true),
      clearTimeout: clear,
      clearInterval: clear,
    };
  }

  /** @param {boolean} repeats @param {Callback} callback @param {unknown} delay @param {unknown[]} rest */
  add(repeats, callback, delay = 0, ...rest) {
    if (typeof callback !== "function") throw new TypeError('The "callback" argument must be of type function');
    const timer = {
      due: 0,
      isReferenced: true,
      ref: () => Object.assign(timer, { isReferenced: true }),
      unref: () => Object.assign(timer, { isReferenced: false }),
      hasRef: () => timer.isReferenced,
      refresh: () => {
        timer.due = this.now + Math.max(Number(delay) || 0, 1);
        this.pending.add(timer);
        return timer;
      },
      run() {
        if (repeats) timer.refresh();
        callback(...rest);
      },
    };
    return timer.refresh();
  }

  /** Runs the first timer that is due by `latest`, and says whether there was one. @param {number} latest */
  runNext(latest) {
    const timers = [...this.pending];
    if (!timers.some((timer) => timer.isReferenced && timer.due <= latest)) return false;
    const first = timers.reduce((earliest, timer) => (timer.due < earliest.due ? timer : earliest));
    this.pending.delete(first);
    this.now = first.due;
    first.run();
    return true;
  }
}

module.exports = { Timers };
