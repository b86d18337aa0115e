// One worker that runs the engine, and is replaced whenever it fails.

import type { Content } from "../documents/document.ts";
import {
  type Answered,
  type Asked,
  type Boot,
  canSuspend,
  type Failure,
  type FromWorker,
  type Heard,
  type Kind,
  type News,
  type ToWorker,
} from "./messages.ts";
import type { Settings } from "./protocol.ts";

/** WebAssembly never gives memory back, so a worker that has grown this large is replaced once it is idle. */
const MOST_BYTES_HELD = 1.2e9;
/** How long work has to stop by itself, which keeps what it has worked out. */
const GRACE_MS = canSuspend ? 2000 : 300;

export class EngineFailure extends Error {
  constructor(
    readonly failure: Failure,
    detail: string,
  ) {
    super(detail);
  }
}

/** All that an answer depends on. */
export interface World {
  files: ReadonlyMap<string, Content>;
  settings: Settings;
  pinned: ReadonlyMap<string, Content> | null;
}

interface Pending {
  resolve(reply: unknown): void;
  reject(failure: EngineFailure): void;
  listen: ((reports: Heard[]) => void) | undefined;
}

const { boot } = window as unknown as { boot: Boot };
export const { compiled, first: firstWorker } = boot;

export class Engine {
  private worker!: Worker;
  /** What the worker has been told. */
  private told: World | undefined;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private swollen = false;
  private watchdog: number | undefined;

  constructor(
    private readonly world: () => World,
    running?: Worker,
  ) {
    this.start(running);
  }

  ask<K extends Kind>(kind: K, request: Asked<K>, listen?: (reports: Heard[]) => void): Promise<Answered<K>> {
    const id = ++this.lastId;
    this.post({ id, kind, request, news: kind === "export" ? null : this.news() });
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve: resolve as Pending["resolve"], reject, listen });
    });
  }

  /** Stops what has been asked so far: politely if it can be, and else by force. */
  interrupt(): void {
    if (this.pending.size === 0) return;
    const last = this.lastId;
    this.post({ interrupt: last });
    const watch = () => {
      if (![...this.pending.keys()].some((id) => id <= last)) return;
      this.watchdog ??= window.setTimeout(() => this.restart("stuck", "the engine did not stop"), GRACE_MS);
    };
    // The first worker must not be ended while it compiles the engine for all the others.
    compiled.then(watch, () => {});
  }

  private post(message: ToWorker): void {
    const worker = this.worker;
    compiled.then(
      () => worker.postMessage(message),
      () => {},
    );
  }

  private start(running?: Worker): void {
    const worker = running ?? new Worker(boot.address);
    this.worker = worker;
    this.told = undefined;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.worker === worker && this.receive(data);
    // A worker that fails while idle would fail again, so it is replaced only on behalf of a request.
    worker.onerror = (event) => this.worker === worker && this.pending.size > 0 && this.restart("fault", event.message);
    if (running) return;
    compiled.then(
      (module) => worker.postMessage({ module }),
      () => {},
    );
  }

  private restart(failure: Failure, detail: string): void {
    this.worker.terminate();
    this.calm();
    const waiting = [...this.pending.values()];
    this.pending.clear();
    if (waiting.length > 0 || failure === "stuck") this.start();
    else window.setTimeout(() => this.restart("stuck", detail), 1000);
    for (const { reject } of waiting) reject(new EngineFailure(failure, detail));
  }

  private calm(): void {
    clearTimeout(this.watchdog);
    this.watchdog = undefined;
  }

  private receive(message: FromWorker): void {
    if ("failure" in message) {
      this.restart(message.failure, message.detail);
    } else if ("reports" in message) {
      this.pending.get(message.id)?.listen?.(message.reports);
    } else if ("reply" in message) {
      this.pending.get(message.id)?.resolve(message.reply);
      this.pending.delete(message.id);
      if (this.pending.size > 0) return;
      this.calm();
      this.swollen = message.bytesHeld > MOST_BYTES_HELD;
    }
  }

  private news(): News {
    if (this.swollen && this.pending.size === 0) {
      this.swollen = false;
      this.worker.terminate();
      this.start();
    }
    const [before, now] = [this.told, this.world()];
    const news: News = { files: new Map() };
    for (const name of before?.files.keys() ?? []) if (!now.files.has(name)) news.files.set(name, null);
    for (const [name, content] of now.files) if (before?.files.get(name) !== content) news.files.set(name, content);
    if (before?.settings !== now.settings) news.settings = now.settings;
    if (before?.pinned !== now.pinned) news.pinned = now.pinned;
    this.told = now;
    return news;
  }
}
