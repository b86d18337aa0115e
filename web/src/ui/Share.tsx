// Sharing a document with what it reads: as a page of its own, or as a link.

import { useSignal } from "@preact/signals";
import { FileDown, Link } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { type Doc, stem } from "../documents/document.ts";
import { pageWith } from "../documents/handout.ts";
import { LINK, PAGE, type Parcel, pack } from "../documents/link.ts";
import { toSend } from "../documents/needs.ts";
import { download } from "../documents/transfer.ts";
import { settings } from "../engine/engines.ts";
import { looks } from "../engine/looks.ts";
import { messageOf } from "../notices.ts";
import { Button, Dialog } from "./controls.tsx";
import { needsOf } from "./filing.ts";

/** Discord cuts a message here, and other programs not much later. */
const LONG_LINK = 2000;

/** The address of a file on the disk would work for nobody else, and would tell them where it lies. */
const isHosted = /^https?:$/.test(location.protocol);

function AsPage({ doc, parcel }: { doc: Doc; parcel: Parcel }) {
  const fault = useSignal("");
  const save = async () => {
    try {
      download(`${stem(doc.name)}-odds.html`, pageWith(await pack(parcel, PAGE), stem(doc.name)));
    } catch (error) {
      fault.value = messageOf(error);
    }
  };
  return (
    <section>
      <Button kind="primary" icon={FileDown} onClick={save}>
        Save as a page
      </Button>
      <p class="hint">
        One file to send. It opens on the steppers and the answers, in any browser and with no network.
      </p>
      <p class="bad" role="alert">
        {fault}
      </p>
    </section>
  );
}

function AsLink({ parcel }: { parcel: Parcel }) {
  const [link, outcome] = [useSignal(""), useSignal("")];
  useEffect(() => {
    pack(parcel, LINK).then(
      (packed) => (link.value = `${location.origin}${location.pathname}#${packed}`),
      (error) => (outcome.value = messageOf(error)),
    );
  }, [parcel, link, outcome]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      outcome.value = "Copied.";
    } catch {
      outcome.value = "This browser would not copy it. Select the link, and copy it yourself.";
    }
  };
  return (
    <section>
      <div class="tools">
        <Button kind="outlined" icon={Link} disabled={!link.value} onClick={copy}>
          Copy the link
        </Button>
        <span role="status">{outcome}</span>
      </div>
      <input type="text" aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
      {link.value.length > LONG_LINK && (
        <p class="hint">
          It has {link.value.length.toLocaleString("en")} characters, and some programs cut a link at 2,000. A page is
          surer.
        </p>
      )}
    </section>
  );
}

export function Share({ doc, close }: { doc: Doc; close(): void }) {
  const ready = useSignal<{ parcel: Parcel; complete: boolean; hasWorkbook: boolean } | null>(null);
  const fault = useSignal("");
  useEffect(() => {
    const gather = async () => {
      const { found, complete } = await needsOf(doc);
      const files = toSend(doc, found);
      const parcel = { files, settings: settings.peek(), looks: looks.peek().get(doc.id) };
      ready.value = { parcel, complete, hasWorkbook: files.some(([name]) => /\.(xlsx|ods)$/i.test(name)) };
    };
    gather().catch((error) => (fault.value = messageOf(error)));
  }, [doc, ready, fault]);
  if (!ready.value) {
    return (
      <Dialog title="Share" close={close}>
        <p class={fault.value ? "bad" : "hint"}>{fault.value || "Finding the files that it reads…"}</p>
      </Dialog>
    );
  }
  const { parcel, complete, hasWorkbook } = ready.value;
  return (
    <Dialog title="Share" close={close}>
      <p>
        This sends <strong>{new Intl.ListFormat("en").format(parcel.files.map(([name]) => name))}</strong>, with your
        settings and views.
        {hasWorkbook && " A workbook goes with only the tabs that are read."} Nothing is uploaded, and later changes do
        not follow.
      </p>
      {!complete && (
        <p class="bad">Some answers are not worked out yet, so a file that only they read may be missing.</p>
      )}
      <AsPage doc={doc} parcel={parcel} />
      {isHosted ? (
        <AsLink parcel={parcel} />
      ) : (
        <p class="hint">There is no link to give, since this workbench is a file on your computer.</p>
      )}
    </Dialog>
  );
}
