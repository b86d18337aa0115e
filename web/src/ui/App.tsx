// The frame round the open document.

import { BookOpen, Copy, Download, Ellipsis, Link, PanelLeft, Pencil, Pin, PinOff, Trash2, X } from "lucide-preact";
import { baseName, type Doc, folderOf, kindOf } from "../documents/document.ts";
import { add, current, keep, open, remove, trouble } from "../documents/shelf.ts";
import { download, downloadAll } from "../documents/transfer.ts";
import { settings, usualSettings } from "../engine/engines.ts";
import { pinned, togglePin } from "../engine/pin.ts";
import { dismiss, type Notice, notices } from "../notices.ts";
import { Button, Menu } from "./controls.tsx";
import { Draft } from "./Draft.tsx";
import { Dialogs } from "./dialogs.tsx";
import { Guide } from "./Guide.tsx";
import { dialog, guide, isNarrow, REFERENCE, showGuide, sidebar } from "./panels.ts";
import { Progress } from "./RowView.tsx";
import { Script } from "./Script.tsx";
import { Picture, Sheet } from "./Sheet.tsx";
import { create, Sidebar } from "./Sidebar.tsx";

const VIEWS = { script: Script, draft: Draft, sheet: Sheet, picture: Picture };

const TROUBLES = {
  full: "This browser's storage is full, so your latest changes are not saved.",
  forbidden: "This browser does not let the page store anything, so your work will be gone when the tab closes.",
};

function Title({ doc }: { doc: Doc }) {
  const items = [
    { label: "Rename", icon: Pencil, run: () => (dialog.value = "rename") },
    { label: "Duplicate", icon: Copy, run: () => open(add(doc.name, doc.content)) },
    { label: "Download", icon: Download, run: () => download(doc.name, doc.content) },
    { label: doc.kept ? "Delete" : "Close", icon: Trash2, run: () => remove(doc) },
  ];
  return (
    <>
      <h1 title={doc.name}>
        <span class="hint">{folderOf(doc.name)}</span>
        {baseName(doc.name)}
      </h1>
      <Menu icon={Ellipsis} label="This document" items={items} />
      {doc.kept ? (
        <span class="hint saved">{trouble.value ? "Not saved" : "Saved in this browser"}</span>
      ) : (
        <span class="saved">
          <Button kind="outlined" onClick={() => keep(doc)}>
            Keep a copy
          </Button>
        </span>
      )}
    </>
  );
}

function Header() {
  const doc = current.value;
  const isUnusual = JSON.stringify(settings.value) !== JSON.stringify(usualSettings);
  return (
    <header>
      <Button
        icon={PanelLeft}
        label="Documents and help"
        pressed={sidebar.value}
        onClick={() => (sidebar.value = !sidebar.value)}
      />
      <span class="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <rect width="24" height="24" rx="6" />
          <circle cx="7" cy="17" r="2.2" />
          <circle cx="12" cy="12" r="2.2" />
          <circle cx="17" cy="7" r="2.2" />
        </svg>
        <span>oddsmith</span>
      </span>
      {doc && <Title doc={doc} />}
      <span class="spring" />
      {isUnusual && (
        <Button kind="outlined" onClick={() => (dialog.value = "settings")}>
          Own settings
        </Button>
      )}
      <Button
        icon={pinned.value ? PinOff : Pin}
        label={pinned.value ? "Unpin" : "Pin the answers, and see how far each moves"}
        pressed={pinned.value !== null}
        onClick={togglePin}
      >
        {pinned.value ? "Unpin" : "Pin"}
      </Button>
      <Button
        icon={BookOpen}
        label="Guide"
        pressed={guide.value !== null}
        onClick={() => showGuide(guide.value ? null : REFERENCE)}
      >
        Guide
      </Button>
      <Button kind="primary" icon={Link} label="Share" disabled={!doc} onClick={() => (dialog.value = "share")}>
        Share
      </Button>
    </header>
  );
}

function NoticeView({ notice }: { notice: Notice }) {
  const act = () => {
    dismiss(notice);
    notice.action?.run();
  };
  return (
    <div class={notice.warning ? "notice warning" : "notice"}>
      <span>{notice.text}</span>
      {notice.action && (
        <Button kind="outlined" onClick={act}>
          {notice.action.label}
        </Button>
      )}
      <Button icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
    </div>
  );
}

function Notices() {
  return (
    <div class="notices" role="log" aria-label="Notices">
      {notices.value.map((notice) => (
        <NoticeView key={notice.text} notice={notice} />
      ))}
      <Progress />
    </div>
  );
}

function Main() {
  const doc = current.value;
  const View = VIEWS[kindOf(doc?.name ?? "") ?? "script"];
  return (
    <main inert={isNarrow.value && (sidebar.value || guide.value !== null)}>
      {trouble.value && (
        <div class="banner warning" role="alert">
          <span>{TROUBLES[trouble.value]}</span>
          <Button kind="outlined" icon={Download} onClick={downloadAll}>
            Download my work
          </Button>
        </div>
      )}
      {doc ? (
        <View key={`${doc.id} ${doc.name}`} doc={doc} />
      ) : (
        <div class="picture">
          <p class="hint">No document is open. Drop a file here, or start one.</p>
          <Button kind="primary" onClick={() => create("rules.odds", "")}>
            New script
          </Button>
        </div>
      )}
    </main>
  );
}

export function App() {
  return (
    <>
      <Header />
      {sidebar.value && <Sidebar />}
      {sidebar.value && isNarrow.value && (
        <button type="button" class="scrim" aria-label="Close the menu" onClick={() => (sidebar.value = false)} />
      )}
      <Main />
      {guide.value !== null && <Guide page={guide.value} />}
      <Notices />
      <Dialogs />
    </>
  );
}
