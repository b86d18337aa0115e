import { effect } from "@preact/signals";
import { render } from "preact";
import { baseName, kindOf } from "./documents/document.ts";
import { fromDrop } from "./documents/incoming.ts";
import { openPicked } from "./documents/opening.ts";
import { current } from "./documents/shelf.ts";
import { downloadDocument } from "./documents/transfer.ts";
import { takePastes } from "./editor/pasting.ts";
import { compiled } from "./engine/engine.ts";
import { warn } from "./notices.ts";
import { App } from "./ui/App.tsx";
import { arrive } from "./ui/arrival.ts";
import { theme } from "./ui/panels.ts";

function takeDrops(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  const highlight = (on: boolean) => document.body.classList.toggle("dropping", on);
  for (const type of ["dragenter", "dragover"] as const) {
    addEventListener(type, (event) => highlight(hasFiles(event)) && event.preventDefault());
  }
  addEventListener("dragleave", (event) => event.relatedTarget === null && highlight(false));
  addEventListener("drop", (event) => {
    highlight(false);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    void fromDrop(event.dataTransfer.items).then(openPicked);
  });
}

function saveByKey(event: KeyboardEvent): void {
  const doc = current.peek();
  if (!doc || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  downloadDocument(doc);
}

compiled.catch((error) =>
  warn(`This browser cannot run the engine. Try a current Chrome, Edge, Firefox or Safari. (${error})`),
);
effect(() => {
  document.documentElement.dataset.theme = theme.value;
  document.title = current.value ? `${baseName(current.value.name)} · oddsmith` : "oddsmith";
});
takeDrops();
addEventListener("paste", takePastes, { capture: true });
addEventListener("keydown", saveByKey);
// The editor holds only the lines that are in sight, and `print.css` wants them all.
addEventListener("beforeprint", () => {
  const doc = current.peek();
  document.body.dataset.script = doc && kindOf(doc.name) === "script" ? String(doc.content) : "";
});
void arrive().then(() => render(<App />, document.getElementById("app") ?? document.body));
