// Renaming, and which dialog is shown.

import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { carried } from "../carried.ts";
import { baseName, type Doc, faultInName, kindOf } from "../documents/document.ts";
import { toMove } from "../documents/needs.ts";
import { current, files, named } from "../documents/shelf.ts";
import { Dialog } from "./controls.tsx";
import { type Needs, needsOf, rename } from "./filing.ts";
import { dialog } from "./panels.ts";
import { SettingsDialog } from "./Settings.tsx";
import { Share } from "./Share.tsx";
import { WantedOdds } from "./WantedOdds.tsx";

const close = () => {
  dialog.value = null;
};

function Rename({ doc }: { doc: Doc }) {
  const typed = useSignal(doc.name);
  const bare = typed.value.trim();
  const name = kindOf(bare) ? bare : bare + doc.name.slice(doc.name.lastIndexOf("."));
  const needs = useSignal<Needs | null>(null);
  const [asked] = useState(() => needsOf(doc).then((found) => (needs.value = found)));
  const moving = toMove(doc, name, needs.value?.found ?? [], files.value);
  const fault =
    faultInName(bare && name) ??
    ((named(name) ?? doc).id === doc.id ? undefined : "Another document has that name.") ??
    (typeof doc.content === "string" || kindOf(name) === kindOf(doc.name)
      ? undefined
      : "Keep the ending that it has.") ??
    (typeof moving === "string" ? moving : undefined);
  const copied =
    typeof moving === "string" ? "" : new Intl.ListFormat("en").format(moving.map(([name]) => baseName(name)));
  const hint = copied
    ? `A copy of ${copied} goes with it.`
    : "Other documents use it by this name. A slash puts it in a folder.";
  const submit = async (event: Event) => {
    event.preventDefault();
    const copies = toMove(doc, name, (await asked).found, files.peek());
    if (fault || typeof copies === "string") return;
    rename(doc, name, copies);
    close();
  };
  return (
    <Dialog title="Rename" close={close}>
      <form onSubmit={submit}>
        <label>
          Name
          <input
            type="text"
            value={typed}
            aria-invalid={fault !== undefined}
            onInput={(event) => (typed.value = event.currentTarget.value)}
          />
        </label>
        <p class={fault ? "bad" : "hint"} role="status">
          {fault ?? hint}
        </p>
        <button type="submit" class="primary" disabled={fault !== undefined}>
          Rename
        </button>
      </form>
    </Dialog>
  );
}

export function Dialogs() {
  const doc = current.value;
  switch (dialog.value) {
    case "rename":
      return doc ? <Rename doc={doc} /> : null;
    case "share":
      return doc ? <Share doc={doc} close={close} /> : null;
    case "settings":
      return <SettingsDialog close={close} />;
    case "wanted":
      return <WantedOdds close={close} />;
    case "licences":
      return (
        <Dialog title="Licences" close={close}>
          <pre class="prose">{carried().licences}</pre>
        </Dialog>
      );
    default:
      return null;
  }
}
