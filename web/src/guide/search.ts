// One search of the reference, the manual and the cookbook.

import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { carried } from "../carried.ts";
import { stem } from "../documents/document.ts";
import type { Entry } from "../engine/protocol.ts";

export type Topic = { title: string; text: string } & (
  | { kind: "entry"; entry: Entry }
  | { kind: "section"; path: string; anchor: string; page: string }
  | { kind: "example"; path: string }
);

const MOST_FOUND = 20;
const FILLER = new Set("a an and at be do does for how i in is it its my of on or that the to what with".split(" "));
/** Words that designers use for what the language calls something else. */
const ALSO: Record<string, string> = {
  beat: "vs opposed",
  versus: "vs",
  average: "mean",
  advantage: "highest",
  disadvantage: "lowest",
  card: "deal",
  spreadsheet: "sheet",
  excel: "sheet",
  graph: "plot",
  chart: "plot",
  probability: "chance",
};

/** "Re-rolls", "rerolling" and `may_reroll` all hold one word. */
const wordsOf = (text: string) =>
  text
    .toLowerCase()
    .replace(/\bre[- ]roll/g, "reroll")
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);

function* sections(): Generator<Topic> {
  for (const [path, html] of Object.entries(carried().manual)) {
    const { body } = new DOMParser().parseFromString(html, "text/html");
    const page = body.querySelector("h1")?.textContent ?? path;
    for (const heading of path.startsWith("docs/") ? body.querySelectorAll("h1, h2, h3") : []) {
      let text = "";
      for (let part = heading.nextElementSibling; part && !part.matches("h1, h2, h3"); part = part.nextElementSibling) {
        text += part.matches("pre") ? "" : ` ${part.textContent}`;
      }
      yield { kind: "section", path, anchor: heading.id, page, title: heading.textContent ?? "", text };
    }
  }
}

/** Each by its line in the cookbook's contents, and by its comments. */
function* examples(): Generator<Topic> {
  const contents = new DOMParser().parseFromString(carried().manual["examples/README.md"] ?? "", "text/html");
  for (const link of contents.querySelectorAll('td:first-child a[href$=".odds"]')) {
    const path = link.getAttribute("href") ?? "";
    const [, mechanic, shows] = Array.from(link.closest("tr")?.cells ?? [], (cell) => cell.textContent);
    const file = carried().examples[path];
    const comments = file && "text" in file ? (file.text.match(/(?<=^# ).*/gm) ?? []) : [];
    const text = `${mechanic}. ${comments.join(" ")} ${shows}.`;
    yield { kind: "example", path, title: stem(path).replaceAll("-", " "), text };
  }
}

export function searchOf(entries: Entry[]): (query: string) => Topic[] {
  const described = (entry: Entry): Topic => {
    const text = [entry.signature, entry.about, entry.group, ...entry.examples].join(" ");
    return { kind: "entry", entry, title: entry.name, text };
  };
  const topics = [...entries.map(described), ...examples(), ...sections()];
  const index = new MiniSearch({ fields: ["title", "text"], tokenize: wordsOf, processTerm: (word) => stemmer(word) });
  index.addAll(topics.map(({ title, text }, id) => ({ id, title, text })));
  return (query) => {
    const typed = wordsOf(query);
    const telling = typed.some((word) => !FILLER.has(word)) ? typed.filter((word) => !FILLER.has(word)) : typed;
    const words = telling.flatMap((word) => [word, ALSO[word.replace(/(s|ing)$/, "")] ?? ALSO[word] ?? []].flat());
    const found = index.search(words.join(" "), {
      boost: { title: 3 },
      prefix: (word) => word.length > 2,
      fuzzy: (word) => (word.length > 5 ? 1 : false),
    });
    // A form such as `!!` or `//` has no word in it.
    const bySign =
      typed.length === 0 ? topics.filter(({ kind, text }) => kind === "entry" && text.includes(query.trim())) : [];
    return [...bySign, ...found.flatMap(({ id }) => topics[id] ?? [])].slice(0, MOST_FOUND);
  };
}

/** The sentence of a topic that says most about the query. */
export function excerpt({ text }: Topic, query: string): string {
  const wanted = wordsOf(query).flatMap((word) => (FILLER.has(word) ? [] : stemmer(word)));
  const sentences = text.trim().split(/(?<=\.)\s+|\n\n+/);
  const hits = sentences.map((sentence) => wordsOf(sentence).filter((word) => wanted.includes(stemmer(word))).length);
  const best = (sentences[hits.indexOf(Math.max(...hits))] ?? "").replace(/\s+/g, " ").trim();
  return best.length > 200 ? `${best.slice(0, 200)}…` : best;
}
