// Runs the engine, one request at a time. `web/engine/src/host.rs` is the other side of these imports.

import { decompress, initSync as startBrotli } from "brotli-dec-wasm/web";
import { gunzipSync } from "fflate";
import { fromBase64, toStored } from "../documents/document.ts";
import { canSuspend, type FromWorker, type Heard, type News, type ToWorker } from "./messages.ts";
import type { Changes } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  serve(length: number): void;
  resume(work: number): void;
}

const suspension = WebAssembly as unknown as {
  Suspending: new (call: (argument: number) => Promise<unknown>) => WebAssembly.ImportValue;
  promising(call: (argument: number) => void): (argument: number) => Promise<void>;
};

const LISTEN_EVERY_MS = 12;
const VERDICT = { carryOn: 0, stop: 1, pause: 2 };

let engine: Exports;
let queue: Promise<unknown> = Promise.resolve();
let request = new Uint8Array();
let reply: unknown;
let panic = "";
let current = 0;
let interrupted = -1;
let reports: Heard[] = [];
let listenedAt = 0;

const post = (message: FromWorker) => postMessage(message);
const bytes = (start: number, length: number) => new Uint8Array(engine.memory.buffer, start >>> 0, length);
const text = (start: number, length: number) => new TextDecoder().decode(bytes(start, length));

function flush(): void {
  if (reports.length > 0) post({ id: current, reports });
  reports = [];
  listenedAt = performance.now();
}

/** Timers are slowed when they nest, and in a hidden tab. Messages are not. */
const turns = new MessageChannel();
function nextTurn(): Promise<unknown> {
  return new Promise((resolve) => {
    turns.port1.onmessage = resolve;
    turns.port2.postMessage(null);
  });
}

const suspending = (call: (argument: number) => Promise<unknown>) =>
  canSuspend ? new suspension.Suspending(call) : () => {};

const host = {
  take_request: (start: number) => bytes(start, request.length).set(request),
  reply(start: number, length: number) {
    [reply] = Object.values(JSON.parse(text(start, length)));
  },
  report(start: number, length: number, urgent: number) {
    reports.push(JSON.parse(text(start, length)));
    if (urgent) flush();
  },
  panicked(start: number, length: number) {
    panic = text(start, length);
  },
  now: () => performance.now(),
  poll(done: number, budgetUsed: number): number {
    if (interrupted >= current) return VERDICT.stop;
    if (performance.now() - listenedAt < LISTEN_EVERY_MS) return VERDICT.carryOn;
    if (budgetUsed > 0) reports.push({ event: "progress", done: Number.isNaN(done) ? null : done, budgetUsed });
    flush();
    return canSuspend ? VERDICT.pause : VERDICT.carryOn;
  },
  pause: suspending(nextTurn),
  can_switch_stacks: () => canSuspend,
  // Each promising call starts on a stack of its own.
  on_new_stack: suspending((work) => suspension.promising(engine.resume)(work)),
};

/** The crates that read workbooks ask JavaScript for a clock and for random bytes, which only their writers use. */
function imports(module: WebAssembly.Module): WebAssembly.Imports {
  const all: WebAssembly.Imports = { host };
  for (const { module: from, name } of WebAssembly.Module.imports(module).filter(
    (wanted) => wanted.module !== "host",
  )) {
    const missing = () => {
      throw new Error(`${name} is not provided`);
    };
    all[from] = { ...all[from], [name]: missing };
  }
  return all;
}

function fail(error: unknown): void {
  flush();
  const detail = panic || String(error);
  // Rust's answer to a refused allocation is a trap with no message.
  const outOfMemory = !panic && /unreachable|memory\b(?! access)/i.test(detail);
  post({ failure: /call stack|recursion/i.test(detail) ? "stack" : outOfMemory ? "memory" : "fault", detail });
  close();
}

/** Rust has no place for half a surrogate pair. */
const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);

type Request = Extract<ToWorker, { id: number }>;

function changesIn({ files, settings, pinned }: News): Changes {
  const then = pinned && Object.fromEntries([...pinned].map(([name, content]) => [name, toStored(content)]));
  return {
    files: Object.fromEntries([...files].map(([name, now]) => [name, now === null ? null : toStored(now)])),
    settings: settings ?? null,
    pin: then === undefined ? null : { files: then },
  };
}

function load({ kind, request: body, news }: Request): number {
  const changes = news && changesIn(news);
  request = new TextEncoder().encode(JSON.stringify({ changes, request: { [kind]: body } }, wellFormed));
  return request.length;
}

const answer = (id: number) => post({ id, reply, bytesHeld: engine.memory.buffer.byteLength });

async function serve(message: Request): Promise<void> {
  current = message.id;
  listenedAt = performance.now();
  await (canSuspend ? suspension.promising(engine.serve) : engine.serve)(load(message));
  flush();
  answer(message.id);
}

/** Only Brotli makes the engine small enough, and not every browser unpacks that by itself. */
async function compile(decoder: string, packed: string): Promise<WebAssembly.Module> {
  startBrotli({ module: gunzipSync(fromBase64(decoder)) });
  const module = await WebAssembly.compile(decompress(fromBase64(packed)) as Uint8Array<ArrayBuffer>);
  post({ module });
  return module;
}

async function instantiate(module: WebAssembly.Module): Promise<void> {
  engine = (await WebAssembly.instantiate(module, imports(module))).exports as unknown as Exports;
}

function receive(message: ToWorker): void {
  if ("packed" in message) {
    queue = compile(message.decoder, message.packed).then(instantiate).catch(fail);
  } else if ("module" in message) {
    queue = instantiate(message.module).catch(fail);
  } else if ("interrupt" in message) {
    interrupted = message.interrupt;
  } else if (message.kind === "export" && engine) {
    // It only reads finished answers, so it need not wait for paused work.
    engine.serve(load(message));
    answer(message.id);
  } else {
    queue = queue.then(() => serve(message)).catch(fail);
  }
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  try {
    receive(data);
  } catch (error) {
    fail(error);
  }
});
