// The reference, the tutorial, the cookbook and the manual, beside the document.

import { batch, useSignal } from "@preact/signals";
import { Play, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { carried } from "../carried.ts";
import { baseName, fromStored, kindOf, stem } from "../documents/document.ts";
import type { Shared } from "../documents/link.ts";
import { add, documents, named, open, remove, visit } from "../documents/shelf.ts";
import { assistant } from "../engine/engines.ts";
import type { Entry } from "../engine/protocol.ts";
import { excerpt, searchOf, type Topic } from "../guide/search.ts";
import { entriesIn, standingAlone } from "../guide/trials.ts";
import { openExample } from "./arrival.ts";
import { Button, Prose } from "./controls.tsx";
import { COOKBOOK, guide, isNarrow, REFERENCE, TUTORIAL, uncoverDocument } from "./panels.ts";

const TABS = [
  [REFERENCE, "Reference"],
  [TUTORIAL, "Tutorial"],
  [COOKBOOK, "Cookbook"],
  ["docs/language.md", "Language"],
  ["docs/sheets.md", "Sheets"],
  ["docs/designing.md", "Designing"],
] as const;

/** The id of the last example that was tried. The next takes its place, unless it has been changed. */
let tried: string | undefined;
/** How far each page was scrolled, since on a phone the guide closes whenever an example is tried. */
const scrolled = new Map<string, number>();

/** The manual's examples read the cookbook's sheets by their bare names. */
const cookbookSheetsIn = (text: string): Shared =>
  Object.entries(carried().examples)
    .filter(
      ([path]) => path.startsWith("cookbook/") && kindOf(path) === "sheet" && text.includes(`"${baseName(path)}"`),
    )
    .map(([path, stored]) => [baseName(path), fromStored(stored)]);

function tryOut(name: string, text: string): void {
  batch(() => {
    const last = documents.peek().find(({ id, kept }) => id === tried && !kept);
    if (last) remove(last);
    const sheets = cookbookSheetsIn(text);
    const alone = () => (named(name)?.content === text ? named(name) : add(name, text, false));
    const doc = sheets.length > 0 ? visit("tried", [[name, text], ...sheets]) : alone();
    tried = doc?.id;
    if (doc) open(doc);
    uncoverDocument();
  });
}

function showExample(path: string): void {
  openExample(path);
  uncoverDocument();
}

function addTrials(page: HTMLElement, path: string): void {
  const earlier: string[] = [];
  for (const block of page.querySelectorAll("code.language-oddsmith, code.language-odds, code.language-markdown")) {
    const text = block.textContent ?? "";
    const entries = entriesIn(text);
    if (entries.length === 0) continue;
    const isTranscript = block.matches(".language-oddsmith");
    const trial = isTranscript ? standingAlone(entries, earlier) : text;
    if (isTranscript) earlier.push(...entries);
    const button = Object.assign(document.createElement("button"), {
      textContent: "Try it",
      className: "outlined try",
    });
    button.onclick = () => tryOut(`${stem(path)}.${block.matches(".language-markdown") ? "md" : "odds"}`, trial);
    block.parentElement?.after(button);
  }
}

function tieLinks(page: HTMLElement, path: string, go: Go): void {
  for (const link of page.querySelectorAll("a")) {
    const address = new URL(link.getAttribute("href") ?? "", `https://repository.invalid/${path}`);
    const target = address.pathname.slice(1).replace("docs/reference.md", REFERENCE);
    const example = /^examples\/(.+)$/.exec(target)?.[1];
    const isPage = target === REFERENCE || target in carried().manual;
    const isExample = Object.keys(carried().examples).some((name) => `${name}/`.startsWith(`${example}/`));
    if (address.hostname !== "repository.invalid") Object.assign(link, { target: "_blank", rel: "noreferrer" });
    else if (!isPage && !isExample) link.replaceWith(...link.childNodes);
    else
      link.onclick = (event) => {
        event.preventDefault();
        if (isPage) go(target, decodeURIComponent(address.hash.slice(1)));
        else showExample(example ?? "");
      };
  }
}

type Go = (path: string, anchor?: string) => void;

function Page({ path, go }: { path: string; go: Go }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const page = element.current;
    if (!page) return;
    page.innerHTML = carried().manual[path] ?? "";
    // A heading's id might be one of the page's own.
    for (const heading of page.querySelectorAll("[id]")) heading.id = `guide-${heading.id}`;
    for (const scrolling of page.querySelectorAll<HTMLElement>("pre, table")) scrolling.tabIndex = 0;
    addTrials(page, path);
    tieLinks(page, path, go);
  }, [path, go]);
  return <div class="manual" ref={element} />;
}

function EntryView({ entry, heading }: { entry: Entry; heading?: string }) {
  const trial = (place: number) =>
    standingAlone(entry.examples.slice(place, place + 1), entry.examples.slice(0, place));
  return (
    <div class="entry">
      {heading && <h2>{heading}</h2>}
      <code class="signature">{entry.signature}</code>
      <p>
        <Prose text={entry.about} />
      </p>
      {entry.examples.map((example, place) => (
        <Button key={example} icon={Play} label={`Try ${example}`} onClick={() => tryOut("trying.odds", trial(place))}>
          <code>{example}</code>
        </Button>
      ))}
    </div>
  );
}

function Found({ topic, query, go }: { topic: Topic; query: string; go: Go }) {
  if (topic.kind === "entry") return <EntryView entry={topic.entry} />;
  const follow = () => (topic.kind === "example" ? showExample(topic.path) : go(topic.path, topic.anchor));
  return (
    <div class="entry">
      <span class="caption">{topic.kind === "example" ? "Cookbook" : topic.page}</span>
      <button type="button" class="topic" onClick={follow}>
        {topic.title}
      </button>
      <p>
        <Prose text={excerpt(topic, query)} />
      </p>
    </div>
  );
}

export function Guide({ page }: { page: string }) {
  const [panel, body, field] = [
    useRef<HTMLElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLInputElement>(null),
  ];
  const [entries, typed, wanted] = [useSignal<Entry[]>([]), useSignal(""), useSignal<{ anchor?: string }>({})];
  const go = useMemo<Go>(
    () => (path, anchor) =>
      batch(() => {
        if (anchor !== undefined) scrolled.delete(path);
        [guide.value, typed.value, wanted.value] = [path, "", { anchor }];
      }),
    [typed, wanted],
  );
  useLayoutEffect(() => {
    const opener = document.activeElement;
    // On a phone, a field with the focus would bring the keyboard up over the page.
    (guide.peek() === REFERENCE && !isNarrow.peek() ? field : panel).current?.focus();
    return () => (opener instanceof HTMLElement ? opener.focus() : undefined);
  }, [field, panel]);
  useEffect(() => {
    void assistant.ask("reference", {}).then((all) => (entries.value = all));
  }, [entries]);

  const [query, all] = [typed.value.trim(), entries.value];
  const isSearching = query !== "";
  const search = useMemo(() => (isSearching ? searchOf(all) : undefined), [all, isSearching]);
  const found = search?.(query);
  const isFilled = page !== REFERENCE || all.length > 0;
  useLayoutEffect(() => {
    const heading = body.current?.querySelector(`#${CSS.escape(`guide-${wanted.value.anchor}`)}`);
    if (heading && !query && !scrolled.has(page)) heading.scrollIntoView();
    else if (isFilled) body.current?.scrollTo(0, query ? 0 : (scrolled.get(page) ?? 0));
  }, [page, query, wanted.value, isFilled, body]);

  const close = () => {
    guide.value = null;
  };
  return (
    <aside
      class="guide"
      aria-label="Guide"
      tabIndex={-1}
      ref={panel}
      onKeyDown={({ key }) => key === "Escape" && !query && close()}
    >
      <div class="tools">
        <span class="switch">
          {TABS.map(([one, label]) => (
            <Button key={one} pressed={one === page && !found} onClick={() => go(one)}>
              {label}
            </Button>
          ))}
        </span>
        <span class="spring" />
        <Button icon={X} label="Close the guide" onClick={close} />
      </div>
      <input
        ref={field}
        type="search"
        aria-label="Search the guide"
        placeholder="Search: re-roll, exploding, morale…"
        value={typed}
        onInput={(event) => (typed.value = event.currentTarget.value)}
      />
      <p class="unseen" role="status">
        {found && `${found.length} found`}
      </p>
      <div
        class="guide-body"
        ref={body}
        onScroll={({ currentTarget }) => found || scrolled.set(page, currentTarget.scrollTop)}
      >
        {found?.length === 0 && <p class="hint">Nothing was found. Try another word for it.</p>}
        {found?.map((topic, index) => (
          <Found key={index} topic={topic} query={query} go={go} />
        ))}
        {!found && page !== REFERENCE && <Page path={page} go={go} />}
        {!found &&
          page === REFERENCE &&
          all.map((entry, index) => (
            <EntryView
              key={index}
              entry={entry}
              heading={entry.group === all[index - 1]?.group ? undefined : entry.group}
            />
          ))}
      </div>
    </aside>
  );
}
