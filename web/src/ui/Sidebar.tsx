// The user's documents, and the ways to get more.

import {
  BookOpen,
  ChefHat,
  CircleQuestionMark,
  Dices,
  FileText,
  FileUp,
  FolderDown,
  FolderOpen,
  GraduationCap,
  Image,
  type LucideIcon,
  Plus,
  ScrollText,
  Settings2,
  Table2,
  Target,
  X,
} from "lucide-preact";
import { useRef } from "preact/hooks";
import { baseName, type Doc, folderOf, type Kind, kindOf, topFolderOf } from "../documents/document.ts";
import { closeFolder, folders } from "../documents/folders.ts";
import { openFiles, openFolder } from "../documents/opening.ts";
import { add, current, documents, open } from "../documents/shelf.ts";
import { downloadAll } from "../documents/transfer.ts";
import { Button, Menu } from "./controls.tsx";
import { COOKBOOK, dialog, guide, REFERENCE, showGuide, TUTORIAL, uncoverDocument } from "./panels.ts";

const ICONS: Record<Kind, LucideIcon> = {
  script: Dices,
  draft: ScrollText,
  docx: FileText,
  sheet: Table2,
  picture: Image,
};

const NEW_DRAFT = `# My rulebook

\`\`\`odds
armour = 4+
\`\`\`

A figure with a comment after it is checked against the rules. Armour stops 50%<!-- odds: P(armour) --> of hits.

This one is filled in for you: ten hits cause \`odds: mean(bucket 10 save armour)\` wounds on average.

\`\`\`odds
plot {Wounds: bucket 10 save armour}
\`\`\`
`;

/** A new document goes beside the open one, so that they can use each other. */
export function create(name: string, content: string): void {
  const beside = current.peek();
  open(add((beside?.kept ? folderOf(beside.name) : "") + name, content));
  uncoverDocument();
  setTimeout(() => document.querySelector<HTMLElement>(".cm-content")?.focus());
}

function FolderName({ name }: { name: string }) {
  const onDisk = folders.value.find((folder) => folder.name === topFolderOf(name));
  return (
    <div class="folder">
      <span>{name.slice(0, -1)}</span>
      {onDisk && (
        <Button icon={X} label={`Close the folder ${onDisk.handle.name}`} onClick={() => closeFolder(onDisk)} />
      )}
    </div>
  );
}

function Entry({ doc, isFirstInFolder }: { doc: Doc; isFirstInFolder: boolean }) {
  const Icon = ICONS[kindOf(doc.name) ?? "script"];
  const choose = () => {
    open(doc);
    uncoverDocument();
  };
  return (
    <li>
      {isFirstInFolder && <FolderName name={folderOf(doc.name)} />}
      <button
        type="button"
        class={doc.kept ? "" : "visiting"}
        title={doc.name}
        aria-current={doc.id === current.value?.id}
        onClick={choose}
      >
        <Icon size={16} aria-hidden="true" />
        <span>{baseName(doc.name)}</span>
      </button>
    </li>
  );
}

export function Sidebar() {
  const picker = useRef<HTMLInputElement>(null);
  const all = documents.value;
  const picked = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    await openFiles(input.files ?? []);
    input.value = "";
    uncoverDocument();
  };
  const page = (path: string, icon: LucideIcon, label: string) => (
    <Button icon={icon} pressed={guide.value === path} onClick={() => showGuide(guide.value === path ? null : path)}>
      {label}
    </Button>
  );
  const kinds = [
    { label: "Script", icon: Dices, run: () => create("rules.odds", "") },
    { label: "Rulebook", icon: ScrollText, run: () => create("rulebook.md", NEW_DRAFT) },
    { label: "Sheet", icon: Table2, run: () => create("units.csv", "") },
    { label: "I know the odds that I want", icon: Target, run: () => (dialog.value = "wanted") },
  ];
  return (
    <nav class="sidebar" aria-label="Documents and help">
      <div class="tools">
        <span class="caption">Documents</span>
        <span class="spring" />
        <Menu icon={Plus} label="New" items={kinds}>
          New
        </Menu>
      </div>
      <ul>
        {all.map((doc, index) => (
          <Entry key={doc.id} doc={doc} isFirstInFolder={folderOf(doc.name) !== folderOf(all[index - 1]?.name ?? "")} />
        ))}
      </ul>
      <div class="group">
        <Button icon={FileUp} onClick={() => picker.current?.click()}>
          Open files
        </Button>
        <Button icon={FolderOpen} onClick={() => openFolder().then(uncoverDocument)}>
          Open a folder
        </Button>
        <Button icon={FolderDown} onClick={downloadAll}>
          Download all
        </Button>
        <input ref={picker} type="file" multiple hidden onChange={picked} />
      </div>
      <span class="spring" />
      <div class="group">
        <span class="caption">Learn</span>
        {page(TUTORIAL, GraduationCap, "Tutorial")}
        {page(COOKBOOK, ChefHat, "Cookbook")}
        {page(REFERENCE, BookOpen, "Reference")}
        {page("docs/workbench.md", CircleQuestionMark, "About this page")}
      </div>
      <div class="group">
        <Button icon={Settings2} onClick={() => (dialog.value = "settings")}>
          Settings
        </Button>
      </div>
    </nav>
  );
}
