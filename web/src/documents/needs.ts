// The files that must go wherever a document goes, from the engine's list of what it read.

import { baseName, type Content, type Doc, folderOf, kindOf, sameContent } from "./document.ts";
import type { Shared } from "./link.ts";
import { isWorkbook, type WantedTabs, withOnlyTabs } from "./workbook.ts";

export interface Need {
  doc: Doc;
  tabs: WantedTabs;
}

const parent = (folder: string) => folderOf(folder.slice(0, -1));

function sent({ doc: { name, content }, tabs }: Need): Content {
  if (typeof content === "string" || kindOf(name) !== "sheet" || !isWorkbook(content)) return content;
  try {
    return withOnlyTabs(content, tabs.length > 0 ? tabs : [null]);
  } catch (error) {
    const why = error instanceof Error ? error.message : error;
    throw new Error(`${baseName(name)} cannot be sent: ${why}. Save it again as xlsx, ods or CSV.`);
  }
}

/** What someone else gets, without the folder that it all lies in. */
export function toSend(doc: Doc, needs: Need[]): Shared {
  const all = [{ doc, tabs: [] }, ...needs];
  let common = folderOf(doc.name);
  while (!all.every((one) => one.doc.name.startsWith(common))) common = parent(common);
  return all.map((one) => [one.doc.name.slice(common.length), sent(one)]);
}

/** The name that is to the folder `to` what `name` is to `from`. Undefined if that is above every folder. */
function carried(name: string, from: string, to: string): string | undefined {
  if (name.startsWith(from)) return to + name.slice(from.length);
  return to === "" ? undefined : carried(name, parent(from), parent(to));
}

/** What must be copied for `doc` to read the same under another name, or else why it cannot. */
export function toMove(doc: Doc, name: string, needs: Need[], files: ReadonlyMap<string, Content>): Shared | string {
  const copies: Shared = [];
  for (const { doc: needed } of needs) {
    const place = carried(needed.name, folderOf(doc.name), folderOf(name));
    if (place === undefined) return `It reads ${needed.name} from a folder above its own, and there would be none.`;
    const there = files.get(place);
    if (there === undefined) copies.push([place, needed.content]);
    else if (!sameContent(there, needed.content))
      return `It would read ${place} in place of ${needed.name}, and they differ.`;
  }
  return copies;
}
