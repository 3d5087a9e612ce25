// @ts-check
// A game's standard streams. They act as a terminal, but go through the socket that is standard output.
"use strict";
const fs = require("fs");
const { Readable, Writable } = require("stream");
const tty = require("tty");

const SOCKET = 1;
const FLUSH_BYTES = 1 << 14;
const TERMINAL_PATHS = ["/dev/tty", "/dev/stdin", "/dev/stdout", "/dev/stderr"];
/** The descriptor that a program gets for any of those. It is past the limit on open files. */
const REOPENED = 1 << 16;
const CURSOR_METHODS = ["clearLine", "clearScreenDown", "cursorTo", "getColorDepth", "getWindowSize", "hasColors", "moveCursor"];
const received = Buffer.alloc(4096);

// Node.js makes the socket non-blocking when it first opens a stream on it, so both are opened now.
for (const stream of [process.stdout, process.stderr]) Reflect.get(stream, "_handle").setBlocking(true);

/** @param {Buffer} bytes */
function send(bytes) {
  for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(SOCKET, bytes, sent);
}

/** @param {string} message */
const announcement = (message) => Buffer.from(`\x1b_ttt;${message}\x1b\\`);
/** @param {string} message */
const announce = (message) => send(announcement(message));
const receive = () => Buffer.from(received.subarray(0, fs.readSync(SOCKET, received, 0, received.length, null)));

/** @param {unknown} file */
const isTerminal = (file) => [0, 1, 2, REOPENED, ...TERMINAL_PATHS].some((known) => known === file);

class Terminal {
  /** @param {() => never} abandon Drops the game. */
  constructor(abandon) {
    this.abandon = abandon;
    /** @type {Buffer[]} Output is held back until the next read. */
    this.output = [];
    this.outputBytes = 0;
    this.hasPrinted = false;
    this.isClosed = false;
    this.unread = Buffer.alloc(0);
    this.stdin = Object.assign(new Readable({ read() {} }), {
      fd: 0,
      isTTY: true,
      isRaw: false,
      isReferenced: true,
      setRawMode: (/** @type {unknown} */ isRaw) => this.setRawMode(Boolean(isRaw)),
      // The package readline-sync sets the mode through this.
      _handle: { setRawMode: (/** @type {unknown} */ isRaw) => (this.setRawMode(Boolean(isRaw)), 0) },
      ref: () => Object.assign(this.stdin, { isReferenced: true }),
      unref: () => Object.assign(this.stdin, { isReferenced: false }),
    });
    this.stdout = new Writable({ write: (bytes, _, done) => (this.print(bytes), done()) });
    Object.assign(this.stdout, { fd: 1, isTTY: true, columns: 200, rows: 50 });
    for (const name of CURSOR_METHODS) Reflect.set(this.stdout, name, Reflect.get(tty.WriteStream.prototype, name));
  }

  /** The grader types key by key when it sees this mode on the real terminal. @param {boolean} isRaw @returns {Readable} */
  setRawMode(isRaw) {
    if (!this.isClosed && isRaw !== this.stdin.isRaw) process.stdin.setRawMode((this.stdin.isRaw = isRaw));
    return this.stdin;
  }

  /** @param {Buffer} bytes */
  print(bytes) {
    if (this.isClosed) return;
    this.output.push(bytes);
    this.hasPrinted = true;
    if ((this.outputBytes += bytes.length) > FLUSH_BYTES) this.flush();
  }

  takeHasPrinted() {
    const { hasPrinted } = this;
    this.hasPrinted = false;
    return hasPrinted;
  }

  flush() {
    send(Buffer.concat(this.output.splice(0)));
    this.outputBytes = 0;
  }

  close() {
    this.setRawMode(false);
    this.isClosed = true;
  }

  isReading() {
    const { stdin } = this;
    return stdin.readable && stdin.isReferenced && (stdin.readableFlowing || stdin.listenerCount("readable") > 0);
  }

  /** Waits for input, and returns at most `most` bytes of it. Empty at the end of input. @param {number} most */
  read(most) {
    if (this.isClosed) this.abandon();
    if (this.unread.length === 0) {
      this.output.push(announcement("read"));
      this.flush();
      const typed = receive().toString();
      if (typed === "\x01abandon\n") this.abandon();
      const asKeys = typed === "\x01end\n" ? "\x04" : typed.replace("\n", "\r");
      this.unread = Buffer.from(this.stdin.isRaw ? asKeys : typed.replace("\x01end\n", ""));
    }
    const taken = this.unread.subarray(0, most);
    this.unread = this.unread.subarray(taken.length);
    return taken;
  }

  /** Waits for input, and hands it to `stdin`. */
  feed() {
    const typed = this.read(Infinity);
    this.stdin.push(typed.length > 0 ? typed : null);
  }

  /** The functions of `fs` through which a program can reach the terminal without the streams. */
  fileFunctions() {
    /** @type {Record<string, (...rest: any[]) => unknown>} */
    const onTerminal = {
      openSync: () => REOPENED,
      closeSync() {},
      readSync: (buffer, offset, length) => {
        const range = typeof offset === "object" ? { ...offset } : { offset, length };
        const start = range.offset || 0;
        const typed = this.read(range.length || buffer.length - start);
        buffer.set(typed, start);
        return typed.length;
      },
      readFileSync: (options) => {
        const parts = [];
        for (let typed; (typed = this.read(Infinity)).length > 0; ) parts.push(typed);
        const encoding = options && (typeof options === "string" ? options : options.encoding);
        return encoding ? Buffer.concat(parts).toString(encoding) : Buffer.concat(parts);
      },
      writeSync: (data) => (this.print(Buffer.from(data)), Buffer.byteLength(data)),
      writeFileSync: (data) => this.print(Buffer.from(data)),
    };
    /** @type {(name: string) => (file: unknown, ...rest: unknown[]) => unknown} */
    const choose = (name) => (file, ...rest) =>
      isTerminal(file) ? onTerminal[name](...rest) : Reflect.get(fs, name)(file, ...rest);
    return Object.fromEntries(Object.keys(onTerminal).map((name) => [name, choose(name)]));
  }
}

module.exports = { Terminal, announce, receive };
