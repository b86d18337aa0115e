// The page's first script. It has a worker unpack and compile the engine while the rest of the page is read and drawn.

import { workerSource } from "embedded";
import type { Boot, FromWorker, ToWorker } from "./messages.ts";
import { FIRST } from "./rehearsal.ts";

const address = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
const first = new Worker(address);
const post = (message: ToWorker) => first.postMessage(message);

const compiled = new Promise<WebAssembly.Module>((resolve, reject) => {
  const settle = ({ data }: MessageEvent<FromWorker>) =>
    "module" in data ? resolve(data.module) : reject("detail" in data && data.detail);
  first.addEventListener("message", settle, { once: true });
  first.addEventListener("error", ({ message }) => reject(message));
});

// The engine's text is whole once the parser has gone on to the next element.
const reading = new MutationObserver(() => {
  const [decoder, engine] = [document.getElementById("brotli"), document.getElementById("engine")];
  if (!decoder || !engine?.nextElementSibling) return;
  reading.disconnect();
  post({ decoder: decoder.textContent, packed: engine.textContent });
  post({ id: 0, kind: "script", request: FIRST, news: null });
});
reading.observe(document, { childList: true, subtree: true });

const boot: Boot = { address, first, compiled };
Object.assign(window, { boot });
