// Makes an example of the manual into a script that stands alone.
//
// The transcripts of a page share one scope, so an example takes with it the latest definition of each name that it
// needs, and nothing else.

const DEFINITION = /^([\p{L}_][\p{L}\d_]*)\s*(?:\((.*?)\))?\s*=(?![=>])/u;

/** What is typed in a transcript of the REPL, less its commands. Any other text is a script already. */
export function entriesIn(transcript: string): string[] {
  if (!transcript.startsWith("> ")) return [transcript.trimEnd()];
  const typed = transcript.match(/^> .*(\n\. .*)*/gm) ?? [];
  return typed.map((entry) => entry.replace(/^[>.] /gm, "")).filter((entry) => !entry.startsWith(":"));
}

/** Parts an entry at the semicolons that stand outside brackets, texts and comments. */
function statementsIn(entry: string): string[] {
  const statements = [""];
  let depth = 0;
  for (const [piece] of entry.matchAll(/"(?:\\.|[^"\\])*"|#[^\n]*|./gs)) {
    if ("([{".includes(piece)) depth++;
    if (")]}".includes(piece)) depth--;
    statements.push(piece === ";" && depth === 0 ? "" : `${statements.pop()}${piece}`);
  }
  return statements.map((statement) => statement.replace(/\s+#[^"\n]*$/, "").trim());
}

const wordsIn = (code: string): string[] => code.replace(/#[^"\n]*$/gm, "").match(/[\p{L}_][\p{L}\d_]*/gu) ?? [];

/** The names that a statement may read. Its parameters are its own. */
function namesRead(statement: string): string[] {
  const [head = "", , parameters = ""] = DEFINITION.exec(statement) ?? [];
  const own = wordsIn(parameters.replace(/=[^,]*/g, ""));
  return wordsIn(`${parameters} ${statement.slice(head.length)}`).filter((word) => !own.includes(word));
}

export function standingAlone(entries: string[], earlier: string[]): string {
  const before = earlier.flatMap(statementsIn);
  const latest = new Map(before.map((statement, place) => [DEFINITION.exec(statement)?.[1], place]));
  const isUse = (statement: string) => statement.startsWith("use ");
  // An example goes with the library that was named last.
  const needed = new Set(entries.some(isUse) ? [] : [before.findLastIndex(isUse)]);
  const redefined = new Map<string, string>();
  for (const statement of entries.flatMap(statementsIn)) {
    const defined = DEFINITION.exec(statement)?.[1];
    if (defined) redefined.set(defined, statement);
    const names = new Set(namesRead(statement));
    for (const name of names) {
      const place = redefined.has(name) ? undefined : latest.get(name);
      if (place !== undefined) needed.add(place);
      for (const more of namesRead(redefined.get(name) ?? before[place ?? -1] ?? "")) names.add(more);
    }
  }
  const prelude = before.filter((_, place) => needed.has(place));
  const lines = prelude.length > 0 ? ["# From earlier examples", ...prelude, "", ...entries] : entries;
  return `${lines.join("\n")}\n`;
}
