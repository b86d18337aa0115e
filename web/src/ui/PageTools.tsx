// Prints or saves a draft's finished page.

import { FileDown, Printer } from "lucide-preact";
import { stem } from "../documents/document.ts";
import { download } from "../documents/transfer.ts";
import { Button } from "./controls.tsx";
import { standalone } from "./page.ts";

interface Props {
  name: string;
  /** Undefined while it is unfinished or out of date. */
  page: string | undefined;
  /** How many of its figures are not right. */
  stale: number;
  frame: { current: HTMLIFrameElement | null };
}

export function PageTools({ name, page, frame }: Props) {
  return (
    <>
      <Button icon={Printer} label="Print" disabled={!page} onClick={() => frame.current?.contentWindow?.print()}>
        Print
      </Button>
      <Button
        icon={FileDown}
        label="Save as HTML"
        disabled={!page}
        onClick={() => page && download(`${stem(name)}.html`, standalone(page))}
      >
        Save as HTML
      </Button>
    </>
  );
}
