// @ts-check
// Loaded before a program when games are played quickly: pauses shrink but keep their order.
const timers = require("node:timers/promises");

const SPEED_UP = 200;
const { setTimeout: later } = globalThis;
const { setTimeout: pause } = timers;

/** @type {(act: (...rest: unknown[]) => void, delay?: number, ...rest: unknown[]) => unknown} */
const soon = (act, delay = 0, ...rest) => later(act, delay / SPEED_UP, ...rest);
/** @type {(delay?: number, value?: unknown) => Promise<unknown>} */
const shortPause = (delay = 0, value = undefined) => pause(delay / SPEED_UP, value);

Object.assign(globalThis, { setTimeout: soon });
Object.assign(timers, { setTimeout: shortPause });
