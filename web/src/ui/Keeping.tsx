// Says where the user's work is, and claims no more than the browser has promised.

import { effect, signal } from "@preact/signals";
import { Download } from "lucide-preact";
import { folderCopies, looseCopies } from "../documents/copies.ts";
import { baseName, type Doc } from "../documents/document.ts";
import { type Folder, folderHolding, folders, resume } from "../documents/folders.ts";
import { documents, keep, refused, withId } from "../documents/shelf.ts";
import { downloadAll, downloadDocument } from "../documents/transfer.ts";
import { Button } from "./controls.tsx";

/** Whether the browser has promised not to clear the page's storage. */
const isPromised = signal(false);

/** Asks once there is something to keep, since Firefox puts the question to the user. */
export function askToPersist(): void {
  let hasAsked = false;
  effect(() => {
    if (hasAsked || !documents.value.some(({ kept }) => kept)) return;
    hasAsked = true;
    void navigator.storage?.persist?.().then(
      (isGranted) => {
        // Firefox ties a file's storage to its path, so moving the file would lose it all the same.
        isPromised.value = isGranted && location.protocol !== "file:";
      },
      () => {},
    );
  });
}

const UNPROMISED = "The browser has not promised to keep this, and may clear it. A file is safe.";

export function SavedState({ doc }: { doc: Doc }) {
  const state = (text: string, kind = "hint") => <span class={`saved ${kind}`}>{text}</span>;
  if (!doc.kept) {
    return (
      <span class="saved">
        <Button kind="outlined" onClick={() => keep(doc)}>
          Keep a copy
        </Button>
      </span>
    );
  }
  const folder = folderHolding(doc);
  if (folder && folderCopies.holds(doc)) return state(`Saved in ${folder.handle.name}`);
  if (folder && !folder.trouble) return state("Writing…");
  if (looseCopies.holds(doc)) return state("Saved as a file");
  if (refused.value.has(doc.id)) return state("Not saved", "bad");
  if (isPromised.value) return state("Saved in this browser");
  return (
    <span class="saved hint" title={UNPROMISED}>
      <span>Only in this browser</span>
      <Button kind="outlined" onClick={() => downloadDocument(doc)}>
        Save a file
      </Button>
    </span>
  );
}

function FolderBanner({ folder }: { folder: Folder }) {
  const { trouble, handle } = folder;
  if (!trouble) return null;
  return (
    <div class="banner warning" role="alert">
      <span>
        {trouble.needsLeave
          ? `The browser needs your leave before it reads and saves the folder ${handle.name} again.`
          : `Nothing is being saved into the folder ${handle.name}. ${trouble.message}`}
      </span>
      <Button kind="outlined" onClick={() => void resume(folder)}>
        {trouble.needsLeave ? "Allow" : "Try again"}
      </Button>
    </div>
  );
}

export function KeepingBanners() {
  const names = [...refused.value.keys()].map((id) => baseName(withId(id)?.name ?? ""));
  const what = names.length > 3 ? `${names.length} documents` : new Intl.ListFormat("en").format(names);
  return (
    <>
      {names.length > 0 && (
        <div class="banner warning" role="alert">
          <span>
            {[...refused.value.values()].includes("full")
              ? `This browser's storage is full, so the latest changes to ${what} are not saved.`
              : `This browser does not let the page store ${what}, which will be gone when the tab closes.`}
          </span>
          <Button kind="outlined" icon={Download} onClick={downloadAll}>
            Download my work
          </Button>
        </div>
      )}
      {folders.value.map((folder) => (
        <FolderBanner key={folder.name} folder={folder} />
      ))}
    </>
  );
}
