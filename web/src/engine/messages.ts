// What the page and a worker say to each other. They carry the requests and replies of `protocol.ts`.

import type { Content } from "../documents/document.ts";
import type { Place, Reply, Report, Request, Settings } from "./protocol.ts";

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

export type Kind = KeysOf<Request>;
export type Asked<K extends Kind> = Extract<Request, Record<K, unknown>>[K];
export type Answered<K extends Kind> = Extract<Reply, Record<K, unknown>>[K];

/** A stretch of the open document. */
export type Range = Pick<Place, "from" | "to">;

/** What has changed since the last request. Bytes travel as they are, and the worker encodes them. */
export interface News {
  files: Map<string, Content | null>;
  settings?: Settings;
  pinned?: ReadonlyMap<string, Content> | null;
}

export type Heard = Report | { event: "progress"; done: number | null; budgetUsed: number };

export type Failure = "stack" | "memory" | "fault" | "stuck";

/** What `boot.ts` leaves on the window. */
export interface Boot {
  /** Of a worker's script. */
  address: string;
  /** The worker that compiles the engine. */
  first: Worker;
  compiled: Promise<WebAssembly.Module>;
}

export type ToWorker =
  | { decoder: string; packed: string }
  | { module: WebAssembly.Module }
  | { interrupt: number }
  | { id: number; kind: Kind; request: unknown; news: News | null };

export type FromWorker =
  | { module: WebAssembly.Module }
  | { id: number; reports: Heard[] }
  | { id: number; reply: unknown; bytesHeld: number }
  | { failure: Failure; detail: string };

/** Whether WebAssembly can be set aside in mid-call, to hear a message or to go on with another stack. */
export const canSuspend = "Suspending" in WebAssembly;
