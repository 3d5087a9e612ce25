// @ts-check
// Loads a program's CommonJS and ES modules into a game's context. Each file is read only for the first game.
"use strict";
const fs = require("fs");
const { builtinModules, createRequire } = require("module");
const path = require("path");
const { fileURLToPath, pathToFileURL } = require("url");
const vm = require("vm");

/** @typedef {{ exports: any, id: string, filename: string, require?: Function }} CommonModule */

/** @type {<T>(make: (key: string) => T) => (key: string) => T} */
const cached = (make) => {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, make(key))).get(key);
};

const textOf = cached((file) => fs.readFileSync(file, "utf8").replace(/^\ufeff?(#!.*)?/, ""));
const resolverFor = cached((parent) =>
  cached((request) => {
    const name = request.replace(/^node:/, "");
    if (builtinModules.includes(name)) return name;
    return createRequire(parent).resolve(request.startsWith("file:") ? fileURLToPath(request) : request);
  }),
);

/** @type {Loader} Compiled scripts outlive a game, so their `import()` must find the present one. */
let current;

/** A file as a CommonJS function, or `undefined` if its name or its syntax makes it an ES module. */
const scriptOf = cached((file) => {
  const body = file.endsWith(".json") ? `module.exports = JSON.parse(${JSON.stringify(textOf(file))})` : textOf(file);
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${body}\n})`;
  /** @type {any} */
  const importModuleDynamically = (/** @type {string} */ request) => current.import(request, file);
  try {
    return file.endsWith(".mjs") ? undefined : new vm.Script(wrapped, { filename: file, importModuleDynamically });
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
});

/** A built-in module that a game can change without harm to the next. @param {string} name */
function copyOf(name, replacements = {}) {
  const original = require(name);
  if (typeof original === "function") return original;
  return Object.defineProperties({}, {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(replacements),
  });
}

class Loader {
  /** @param {vm.Context} context @param {Record<string, () => unknown>} standIns For some built-in modules. */
  constructor(context, standIns) {
    this.context = context;
    this.builtIn = cached((name) => {
      if (name === "module") return copyOf(name, { createRequire: this.requireFrom.bind(this) });
      return standIns[name] ? standIns[name]() : copyOf(name);
    });
    /** @type {Record<string, CommonModule>} */
    this.commonModules = {};
    this.esModule = cached((file) => this.newEsModule(file));
    this.main = "";
  }

  /** @param {string} file */
  start(file) {
    current = Object.assign(this, { main: file });
    if (scriptOf(file)) return void this.require(file);
    // Before Node.js 15, a rejected promise is only a warning.
    this.import(file, file).catch((error) => process.nextTick(() => { throw error; }));
  }

  /** @param {string | URL} place A file's path or URL. */
  requireFrom(place) {
    const parent = String(place).startsWith("file:") ? fileURLToPath(place) : String(place);
    const resolve = resolverFor(parent);
    const properties = { resolve, cache: this.commonModules, main: this.commonModules[this.main] };
    return Object.assign((/** @type {string} */ request) => this.require(resolve(request)), properties);
  }

  /** @param {string} file Or the name of a built-in module. */
  require(file) {
    if (!path.isAbsolute(file)) return this.builtIn(file);
    if (!this.commonModules[file]) {
      const script = scriptOf(file);
      if (!script) throw new Error(`${file} is no CommonJS module`);
      /** @type {CommonModule} */
      const module = { exports: {}, id: file === this.main ? "." : file, filename: file };
      this.commonModules[file] = module;
      module.require = this.requireFrom(file);
      const run = script.runInContext(this.context);
      run.call(module.exports, module.exports, module.require, module, file, path.dirname(file));
    }
    return this.commonModules[file].exports;
  }

  /** @param {string} request @param {string} parent */
  async import(request, parent) {
    const module = this.esModule(resolverFor(parent)(request));
    if (module.status === "unlinked") {
      await module.link((request, from) => this.esModule(resolverFor(from.identifier)(request)));
    }
    await module.evaluate();
    return module;
  }

  /** @param {string} file @returns {vm.Module} */
  newEsModule(file) {
    const options = { context: this.context, identifier: file };
    if (path.isAbsolute(file) && !scriptOf(file)) {
      const meta = { url: pathToFileURL(file).href, filename: file, dirname: path.dirname(file) };
      /** @type {any} */
      const importModuleDynamically = (/** @type {string} */ request) => this.import(request, file);
      const initializeImportMeta = (/** @type {object} */ blank) => void Object.assign(blank, meta);
      return new vm.SourceTextModule(textOf(file), { ...options, initializeImportMeta, importModuleDynamically });
    }
    const exports = this.require(file);
    const names = new Set(["default"]);
    for (const name in exports) names.add(name);
    const fill = () => names.forEach((name) => module.setExport(name, name === "default" ? exports : exports[name]));
    const module = new vm.SyntheticModule([...names], fill, options);
    return module;
  }
}

module.exports = { Loader, copyOf };
