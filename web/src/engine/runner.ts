// Keeps the solver on the latest text, and holds work that was stopped or that brought it down.

import { EngineFailure } from "./engine.ts";
import { assistant, progress, solver } from "./engines.ts";
import { type Hold, hold, underWay } from "./holds.ts";
import type { Heard } from "./messages.ts";
import { LATER } from "./rehearsal.ts";

const SHOW_PROGRESS_AFTER_MS = 200;

export interface Job {
  /** Asks the solver. `isLatest` tells whether what comes back is still wanted. */
  start(listen: (reports: Heard[]) => void, isLatest: () => boolean): Promise<void>;
  hear(reports: Heard[]): void;
  /** The id of the part that is being worked on, if it is known. */
  working(): string | undefined;
  /** The job has ended early, and the part that it was on is held. */
  halted(why: Hold): void;
}

const unrehearsed = [...LATER];
let waiting: Job | undefined;
let running: Job | undefined;

/** Replaces any other job. */
export function submit(job: Job | undefined): void {
  waiting = job;
  if (running) {
    running = superseded;
    solver.interrupt();
  } else {
    void work();
  }
}

const superseded: Job = { start: async () => {}, hear() {}, working: () => undefined, halted() {} };

function halt(job: Job, why: Hold): void {
  const id = job.working();
  if (id !== undefined) hold(id, why);
  job.halted(why);
}

function stop(): void {
  const job = running;
  submit(undefined);
  progress.value = null;
  underWay.value = null;
  if (job) halt(job, "stopped");
}

async function work(): Promise<void> {
  for (let job = waiting; job; job = waiting) {
    const own = job;
    [running, waiting] = [own, undefined];
    const isLatest = () => running === own;
    let long = false;
    const timer = setTimeout(() => {
      long = true;
      listen([]);
    }, SHOW_PROGRESS_AFTER_MS);
    const listen = (reports: Heard[]) => {
      if (!isLatest()) return;
      own.hear(reports);
      if (!long || !isLatest()) return;
      const { done, budgetUsed } = reports.findLast((report) => report.event === "progress") ??
        progress.peek() ?? { done: null, budgetUsed: 0 };
      progress.value = { done, budgetUsed, stop };
      underWay.value = own.working() ?? null;
    };
    try {
      await own.start(listen, isLatest);
    } catch (error) {
      if (!(error instanceof EngineFailure)) reportError(error);
      if (isLatest()) halt(own, error instanceof EngineFailure ? error.failure : "fault");
    }
    clearTimeout(timer);
    underWay.value = null;
    progress.value = null;
  }
  running = undefined;
  for (const request of unrehearsed.splice(0)) await assistant.ask("script", request).catch(() => {});
}
