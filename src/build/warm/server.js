// The warm server for Node: `node -e THIS SCRIPT`, and then an empty word for each argument.
//
// It speaks the protocol of server.c, but runs each input inside itself, so the worker does the measuring. Each run has
// a context of its own, with its own globals and built-ins. It reaches Node's real modules only through proxies, which
// let it change nothing and use only the names listed here. For anything else the server prints why and ends, and the
// script is started afresh from then on.
'use strict';

// `node -e` puts the modules among the globals. They are no part of a script's world.
const { builtinModules } = require('module');
const [fs, path, stream, util, v8, vm] = ['fs', 'path', 'stream', 'util', 'v8', 'vm'].map(require);

const CONTROL = 198;
const SCRIPT = process.argv[1];
// The clocks that count from Node's start are left out, since a server's started long ago.
const MODULES = ['assert', 'buffer', 'console', 'fs', 'os', 'process', 'readline', 'util'];
const words = (list) => new Set(list.split(/\s+/));
const NAMES = words(`existsSync fstatSync readFileSync readSync size writeFileSync writeSync
  createInterface close question EOL format inspect
  Buffer alloc allocUnsafe byteLength concat from isBuffer
  assert debug error info log warn ok equal notEqual strictEqual notStrictEqual
  argv env exit exitCode hrtime bigint memoryUsage heapUsed rss nextTick openStdin platform stderr stdin stdout
  addListener end fd isTTY off on once pause read removeListener resume setEncoding write
  code message next return done value`);
/** Old contexts are collected once the heap has grown by this much, since they count as the script's memory. */
const GARBAGE = 3 << 20;

function doubt(reason) {
  fs.writeSync(2, `\njudge: ${reason}\n`);
  process.reallyExit(1);
}

const refuse = (what) => doubt(`it ${what}, which a warm Node cannot keep to one input`);
const isObject = (value) => Object(value) === value;

/** Stands between one run and the server's own objects. */
class Membrane {
  constructor(run, context) {
    this.run = run;
    this.own = vm.runInContext('({ Promise, Uint8Array, Array, Object })', context);
    this.proxies = new Map();
    this.targets = new Map();
    this.callbacks = new Map();
  }

  /** A value on its way to the script. */
  inward(value) {
    if (!(value instanceof Object)) return value;
    if (Buffer.isBuffer(value)) return this.buffer(value);
    if (Array.isArray(value)) return this.own.Array.from(value, (item) => this.inward(item));
    if (value instanceof Promise) {
      return new this.own.Promise((keep, fail) => value.then(this.outward(keep), this.outward(fail)));
    }
    if (!this.proxies.has(value)) {
      this.proxies.set(value, this.guard(value));
      this.targets.set(this.proxies.get(value), value);
    }
    return this.proxies.get(value);
  }

  /** A value on its way from the script. Once the run has ended, its callbacks are not called. */
  outward(value) {
    if (this.targets.has(value)) return this.targets.get(value);
    if (typeof value !== 'function') return value;
    if (!this.callbacks.has(value)) {
      const membrane = this;
      this.callbacks.set(value, function (...given) {
        if (!membrane.run.hasEnded) value.apply(membrane.inward(this), given.map((item) => membrane.inward(item)));
      });
    }
    return this.callbacks.get(value);
  }

  call(target, receiver, given) {
    if (this.run.hasEnded) throw 'process.exit';
    const outer = given.map((item) => this.outward(item));
    if (target.name === 'createInterface' && !this.targets.has(given[0])) {
      outer[0] = Object.fromEntries(Object.entries(given[0]).map(([name, item]) => [name, this.outward(item)]));
    }
    try {
      return this.inward(target.apply(this.outward(receiver), outer));
    } catch (fault) {
      throw this.inward(fault);
    }
  }

  guard(target) {
    const { run } = this;
    const isReadable = (name) => NAMES.has(name) || name === Symbol.asyncIterator || name === Symbol.hasInstance;
    const traps = {
      get: (_, name) => {
        if (target === process.env || (target === run.require && name === 'main')) return this.inward(target[name]);
        if (name === Symbol.hasInstance) refuse("uses instanceof on a class of Node's");
        if (!(name in (target === run.process ? process : target))) return undefined;
        return isReadable(name) && name in target ? this.inward(target[name]) : refuse(`uses ${String(name)}`);
      },
      set: (_, name, value) => {
        const isExitCode = target === run.process && name === 'exitCode' && Number.isInteger(value);
        return isExitCode ? Reflect.set(target, name, value) : refuse(`sets ${String(name)} on an object of Node's`);
      },
      apply: (_, receiver, given) => this.call(target, receiver, given),
    };
    for (const trap of Object.getOwnPropertyNames(Reflect)) {
      traps[trap] ??= () => refuse(`applies ${trap} to an object of Node's`);
    }
    // A proxy must tell the truth about some properties of what it wraps, so it wraps a blank.
    return new Proxy(typeof target === 'function' ? function () {}.bind() : {}, traps);
  }

  /** A proxy would be too slow for bytes. This is the script's own kind of array, with Buffer's methods. */
  buffer(real) {
    if (!this.bufferMethods) {
      const membrane = this;
      this.bufferMethods = this.own.Object.create(this.own.Uint8Array.prototype);
      for (const [name, { value }] of BUFFER_METHODS) {
        this.bufferMethods[name] = function (...given) {
          return membrane.call(value, this, given);
        };
      }
      // A fresh Node cuts small buffers from one block, and `map` and `filter` make Buffers there by the constructor.
      for (const name of ['buffer', 'byteOffset', 'constructor', 'offset', 'parent']) {
        Object.defineProperty(this.bufferMethods, name, { get: () => refuse(`uses the ${name} of a Buffer`) });
      }
    }
    const bytes = new this.own.Uint8Array(real.buffer, real.byteOffset, real.length);
    this.targets.set(bytes, real);
    return Object.setPrototypeOf(bytes, this.bufferMethods);
  }
}

const BUFFER_METHODS = Object.entries(Object.getOwnPropertyDescriptors(Buffer.prototype)).filter(
  ([name, { value }]) => typeof value === 'function' && name !== 'constructor',
);

/** What Node makes of a standard output that is a file. */
function writable(fd) {
  const write = (chunk, _, done) => {
    fs.writeSync(fd, chunk);
    done();
  };
  return Object.assign(new stream.Writable({ write }), { fd });
}

function once(make) {
  let made;
  return () => (made ??= make());
}

class Run {
  hasEnded = false;
  /** What must be stopped when it ends. */
  stoppers = [];

  constructor(given) {
    const stdin = once(() => {
      const input = new fs.ReadStream(null, { fd: 0, autoClose: false });
      this.stoppers.push(() => input.pause());
      return input;
    });
    const [stdout, stderr] = [1, 2].map((fd) => once(() => writable(fd)));
    const { env, hrtime, memoryUsage, nextTick, platform } = process;
    this.console = once(() => new console.Console(stdout(), stderr()));
    this.process = {
      ...{ env, hrtime, memoryUsage, nextTick, platform, exitCode: undefined },
      get stdin() { return stdin(); },
      get stdout() { return stdout(); },
      get stderr() { return stderr(); },
      argv: [process.execPath, SCRIPT, ...given],
      openStdin: () => stdin().resume(),
      exit: (code = this.process.exitCode ?? 0) => {
        this.end(Number.isInteger(code) ? code : refuse('exits with a code that is not a number'));
        throw 'process.exit';
      },
    };
    this.require = (request) => {
      const name = request.replace(/^node:/, '');
      if (!MODULES.includes(name)) refuse(`requires ${request}`);
      return name === 'process' ? this.process : name === 'console' ? this.console() : require(name);
    };
  }

  timer(start, stop) {
    return (...given) => {
      const timer = start(...given);
      this.stoppers.push(() => stop(timer));
      return timer;
    };
  }

  /** Each of Node's own globals is made when the script first reads it. */
  furnish(context, membrane) {
    const global = vm.runInContext('globalThis', context);
    const makers = {
      __proto__: null,
      global: () => global,
      process: () => this.process,
      console: this.console,
      setTimeout: () => this.timer(setTimeout, clearTimeout),
      setInterval: () => this.timer(setInterval, clearInterval),
      setImmediate: () => this.timer(setImmediate, clearImmediate),
    };
    for (const name of ['Buffer', 'clearImmediate', 'clearInterval', 'clearTimeout', 'queueMicrotask']) {
      makers[name] = () => globalThis[name];
    }
    for (const name of NODE_GLOBALS) {
      const set = (value) => Object.defineProperty(context, name, { value, writable: true })[name];
      const get = () => set(name in makers ? membrane.inward(makers[name]()) : refuse(`uses ${name}`));
      Object.defineProperty(context, name, { get, set, configurable: true });
    }
  }

  start() {
    const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY);
    const membrane = new Membrane(this, context);
    this.furnish(context, membrane);
    const module = Object.assign(new membrane.own.Object(), { exports: new membrane.own.Object(), filename: SCRIPT });
    this.require.main = module;
    const given = [module.exports, membrane.inward(this.require), module, SCRIPT, path.dirname(SCRIPT)];
    compiled.runInContext(context).apply(module.exports, given);
  }

  /** The first ending counts. What the script does while it unwinds from an exit reaches nothing. */
  end(code) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.code = code;
    this.stoppers.forEach((stop) => stop());
  }
}

function compile() {
  const source = fs.readFileSync(SCRIPT, 'utf8').replace(/^\uFEFF?#!/, '//');
  if (SCRIPT.endsWith('.mjs') || /\bimport\s*[(.]/.test(source)) refuse('uses ES modules');
  try {
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
    return new vm.Script(wrapped, { filename: SCRIPT });
  } catch {
    return refuse('uses ES modules');
  }
}

/** The arguments of the next run. A request is written at once, and so arrives whole. */
function receive() {
  const request = Buffer.alloc(2048);
  const length = fs.readSync(CONTROL, request);
  if (length === 0) process.reallyExit(0);
  return request.toString('utf8', 4, length).split('\0').slice(0, -1);
}

function startNext() {
  current = new Run(receive());
  current.start();
}

function finish() {
  current.end(current.process.exitCode ?? 0);
  const status = BigInt((current.code & 0xff) << 8);
  current = null;
  if (v8.getHeapStatistics().used_heap_size > liveHeap + GARBAGE) {
    collectGarbage();
    liveHeap = v8.getHeapStatistics().used_heap_size;
  }
  fs.writeSync(CONTROL, BigUint64Array.of(status, 0n, 0n));
  setImmediate(startNext);
}

function crash(fault) {
  if (!current) doubt(`its server met ${fault}`);
  if (!current.hasEnded) fs.writeSync(2, `${util.inspect(fault)}\n`);
  current.end(1);
}

const compiled = compile();
const BUILT_INS = vm.runInNewContext('Object.getOwnPropertyNames(globalThis)').filter((name) => name !== 'console');
const NODE_GLOBALS = Object.getOwnPropertyNames(globalThis).filter((name) => {
  const isOnlyInEval = builtinModules.includes(name) && !['console', 'crypto', 'process'].includes(name);
  return !BUILT_INS.includes(name) && !isOnlyInEval;
});
v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');
v8.setFlagsFromString('--no-expose-gc');
// Small buffers would be cut from one block, in which a run could see the bytes of an earlier one.
Buffer.poolSize = 0;
let current = null;
let liveHeap = v8.getHeapStatistics().used_heap_size;

process.on('uncaughtException', crash).on('unhandledRejection', crash).on('beforeExit', finish);
fs.writeSync(CONTROL, '\0');
setImmediate(startNext);
