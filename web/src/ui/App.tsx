// The frame round the open document.

import {
  BookOpen,
  Code,
  Copy,
  Download,
  Ellipsis,
  PanelLeft,
  Pencil,
  Pin,
  PinOff,
  Share2,
  Trash2,
  X,
} from "lucide-preact";
import { baseName, type Doc, folderOf, kindOf, stem } from "../documents/document.ts";
import { folderHolding } from "../documents/folders.ts";
import { current, folded } from "../documents/shelf.ts";
import { downloadDocument } from "../documents/transfer.ts";
import { settings, usualSettings } from "../engine/engines.ts";
import { pinned, togglePin } from "../engine/pin.ts";
import { dismiss, type Notice, notices } from "../notices.ts";
import { Button, Menu } from "./controls.tsx";
import { Docx } from "./Docx.tsx";
import { Draft } from "./Draft.tsx";
import { Dialogs } from "./dialogs.tsx";
import { FoldedScript } from "./FoldedScript.tsx";
import { discard, duplicate } from "./filing.ts";
import { Guide } from "./Guide.tsx";
import { KeepingBanners, SavedState } from "./Keeping.tsx";
import { dialog, guide, isNarrow, REFERENCE, showGuide, sidebar } from "./panels.ts";
import { Progress } from "./RowView.tsx";
import { Script } from "./Script.tsx";
import { Picture, Sheet } from "./Sheet.tsx";
import { create, Sidebar } from "./Sidebar.tsx";

const VIEWS = { script: Script, draft: Draft, docx: Docx, sheet: Sheet, picture: Picture };

function Brand() {
  return (
    <span class="brand">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <rect width="24" height="24" rx="6" />
        <circle cx="7" cy="17" r="2.2" />
        <circle cx="12" cy="12" r="2.2" />
        <circle cx="17" cy="7" r="2.2" />
      </svg>
      <span>oddsmith</span>
    </span>
  );
}

function Title({ doc }: { doc: Doc }) {
  const removal = folderHolding(doc) ? "Delete from the folder" : doc.kept ? "Delete" : "Close";
  const items = [
    { label: "Rename", icon: Pencil, run: () => (dialog.value = "rename") },
    { label: "Duplicate", icon: Copy, run: () => void duplicate(doc) },
    { label: "Download", icon: Download, run: () => downloadDocument(doc) },
    { label: removal, icon: Trash2, run: () => discard(doc) },
  ];
  return (
    <>
      <h1 title={doc.name}>
        <span class="hint">{folderOf(doc.name)}</span>
        {baseName(doc.name)}
      </h1>
      <Menu icon={Ellipsis} label="This document" items={items} />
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
      <Brand />
      {doc && <Title doc={doc} />}
      <span class="state">
        {doc && <SavedState doc={doc} />}
        {isUnusual && (
          <Button kind="outlined" onClick={() => (dialog.value = "settings")}>
            Own settings
          </Button>
        )}
      </span>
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
      <Button kind="primary" icon={Share2} label="Share" disabled={!doc} onClick={() => (dialog.value = "share")}>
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
      <KeepingBanners />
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

/** What a saved page opens on. */
function Folded({ doc }: { doc: Doc }) {
  const isDraft = kindOf(doc.name) === "draft";
  return (
    <>
      <header class="folded">
        <Brand />
        <h1>{stem(doc.name)}</h1>
        <span class="spring" />
        <Button icon={Code} onClick={() => (folded.value = false)}>
          {isDraft ? "Show the draft" : "Show the script"}
        </Button>
      </header>
      <main class="folded">{isDraft ? <Draft doc={doc} /> : <FoldedScript doc={doc} />}</main>
      <Notices />
    </>
  );
}

export function App() {
  if (folded.value && current.value) return <Folded key={current.value.id} doc={current.value} />;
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
