// Prints or saves a draft's finished page, but asks first if a figure in it is wrong.

import { useSignal } from "@preact/signals";
import { FileDown, Printer } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { stem } from "../documents/document.ts";
import { download } from "../documents/transfer.ts";
import { warn } from "../notices.ts";
import { Button, Dialog } from "./controls.tsx";
import { standalone } from "./page.ts";
import { takeOverPrinting } from "./printing.ts";
import { counted } from "./wording.ts";

interface Props {
  name: string;
  /** Undefined while it is unfinished or out of date. */
  page: string | undefined;
  /** How many of its figures are not right. */
  stale: number;
}

const UNFINISHED = "The page is not finished: it has an error, or is still being worked out.";

export function PageTools({ name, page, stale }: Props) {
  const asked = useSignal<"Print" | "Save" | null>(null);
  /** The page that the user has chosen to print as it is. */
  const approved = useRef<string | undefined>(undefined);
  const fault = `${counted(stale, "figure does", "figures do")} not match the rules.`;

  const act = (action: "Print" | "Save") => {
    asked.value = null;
    if (action === "Save") return page && download(`${stem(name)}.html`, standalone(page));
    approved.current = page;
    // Once the question has gone.
    return setTimeout(print);
  };
  const offer = (action: "Print" | "Save") => {
    if (!page) warn(UNFINISHED);
    else if (stale > 0) asked.value = action;
    else act(action);
  };
  const printed = () => {
    const isApproved = stale === 0 || approved.current === page;
    return { page: page ?? "", warning: !page ? UNFINISHED : isApproved ? undefined : `Not for players: ${fault}` };
  };

  const latest = useRef({ offer, printed });
  latest.current = { offer, printed };
  useLayoutEffect(() => {
    const byKey = (event: KeyboardEvent) => {
      if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      latest.current.offer("Print");
    };
    addEventListener("keydown", byKey);
    const giveBack = takeOverPrinting(() => latest.current.printed());
    return () => {
      removeEventListener("keydown", byKey);
      giveBack();
    };
  }, []);

  const action = asked.value;
  return (
    <>
      <Button icon={Printer} label="Print" disabled={!page} onClick={() => offer("Print")}>
        Print
      </Button>
      <Button icon={FileDown} label="Save as HTML" disabled={!page} onClick={() => offer("Save")}>
        Save as HTML
      </Button>
      {action && (
        <Dialog
          title={`${action} it with ${stale === 1 ? "a stale figure" : "stale figures"}?`}
          close={() => (asked.value = null)}
        >
          <p>{fault} Players would get what the draft says now.</p>
          <div class="tools">
            <Button kind="primary" onClick={() => (asked.value = null)}>
              Go back
            </Button>
            <Button kind="outlined" onClick={() => act(action)}>
              {`${action} it anyway`}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
