// @ts-check
// Loaded before a program when games are played quickly: pauses shrink but keep their order.
const SPEED_UP = 200;
const { setTimeout: later } = globalThis;

/** @type {(act: (...rest: unknown[]) => void, delay?: number, ...rest: unknown[]) => unknown} */
const soon = (act, delay = 0, ...rest) => later(act, delay / SPEED_UP, ...rest);
Object.assign(globalThis, { setTimeout: soon });

// Node.js 12, which Gradescope's Ubuntu installs, lacks this module.
if (require("module").builtinModules.includes("timers/promises")) {
  const timers = require("timers/promises");
  const { setTimeout: pause } = timers;
  /** @type {(delay?: number, value?: unknown) => Promise<unknown>} */
  const shortPause = (delay = 0, value = undefined) => pause(delay / SPEED_UP, value);
  Object.assign(timers, { setTimeout: shortPause });
}
