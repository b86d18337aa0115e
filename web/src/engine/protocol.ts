// Generated from `web/protocol` by `web/scripts/protocol.sh`. Do not edit it.

export type Aside = { kind: AsideKind; html: string };

/**
 * Something more that can be asked of a statement.
 */
export type AsideKind = "explanation" | "throw" | "levers" | "lookup";

export type Cell = {
  /**
   * The same for as long as a question, and all that it reads, are the same. A definition has none.
   */
  id: string | null;
  isHeld: boolean;
  /**
   * The broken statement that it is waiting for.
   */
  waitsFor: Place | null;
  answers: Array<Shown>;
  /**
   * How many more answers there are than are shown.
   */
  unshown: number;
  problems: Array<Problem>;
  asides: Array<Aside>;
  /**
   * Those that can be asked of it.
   */
  asideKinds: Array<AsideKind>;
  /**
   * What its first answer can put into the script.
   */
  offers: Array<Offer>;
};

/**
 * What has changed since the last request.
 */
export type Changes = {
  /**
   * Null for a file that is gone.
   */
  files: { [key in string]: StoredFile | null };
  settings: Settings | null;
  pin: PinChange | null;
};

/**
 * The tokens that are wanted are those from `from` to `to`.
 */
export type Colouring = { name: string; text: string; from: number; to: number };

export type Colours = { tokens: Array<Token>; steppers: Array<Stepper> };

export type Completion = { label: string; kind: CompletionKind; detail: string; about: string };

/**
 * The nearest first.
 */
export type CompletionKind = "local" | "defined" | "builtIn";

export type Completions = {
  /**
   * What an option would replace.
   */
  place: Place;
  options: Array<Completion>;
};

export type Cursor = { name: string; text: string; at: number };

export type DocxCopy = "tied" | "mended" | "forPlayers";

export type DocxFigure = {
  /**
   * Its bytes in the document's words.
   */
  from: number;
  to: number;
  heading: string | null;
  /**
   * Its sentence or its row, in three parts.
   */
  before: string;
  text: string;
  after: string;
  state: FigureState;
  /**
   * Its expression, and the value of that.
   */
  source: string | null;
  value: string | null;
  /**
   * What is wrong with it.
   */
  fault: string | null;
  /**
   * How many figures it stands for, if it is an untied table.
   */
  inTable: number | null;
};

export type DocxProblem = {
  severity: Severity;
  message: string;
  help: string | null;
  /**
   * Where it lies, in words.
   */
  origin: string | null;
};

export type DocxReading = {
  /**
   * In the order in which they stand.
   */
  figures: Array<DocxFigure>;
  /**
   * Mistakes in its comments, and checks that do not pass.
   */
  problems: Array<DocxProblem>;
  /**
   * Whether an error has left some of it unread.
   */
  hasError: boolean;
  canMend: boolean;
  /**
   * Whether it takes any name from a script or a library.
   */
  usesRules: boolean;
};

export type DocxRequest = {
  name: string;
  /**
   * A comment to read or write with it, which it does not have yet.
   */
  tie: Tie | null;
};

export type Edit = {
  insert: string;
  file: string;
  from: number;
  to: number;
  /**
   * That of `from`, counting from 1.
   */
  line: number;
};

/**
 * One entry of the reference.
 */
export type Entry = { name: string; group: string; signature: string; about: string; examples: Array<string> };

/**
 * Help on the word at a place.
 */
export type Explained = { place: Place; signature: string; about: string };

export type ExportRequest = {
  /**
   * Null for the overlay.
   */
  cell: number | null;
  /**
   * Null for every answer of the cell.
   */
  answer: number | null;
  view: View;
  /**
   * Whether a picture shows it as a table.
   */
  figures: boolean;
  format: Format;
};

export type FigureState = "right" | "stale" | "untied";

/**
 * Its edits are made together, and may be in several documents.
 */
export type Fix = { label: string; edits: Array<Edit> };

export type Format = "svg" | "csv" | "excel" | "tsv" | "markdown" | "html" | "json";

/**
 * How the user wants one statement shown.
 */
export type Look = {
  view: View;
  /**
   * A table in place of a picture, or the reverse. Null leaves it to the engine.
   */
  figures: boolean | null;
  asides: Array<AsideKind>;
  /**
   * For a throw.
   */
  seed: number;
  overlaid: boolean;
};

export type Message = { changes: Changes | null; request: Request };

export type Method = "auto" | "exact" | "float" | "sample";

/**
 * How far one statement has moved.
 */
export type Moved = { changed: boolean; html: string };

export type Movement = {
  /**
   * Null for a question that is gone.
   */
  place: Place | null;
  question: string;
  /**
   * How it was worded, if that was otherwise.
   */
  was: string | null;
  brief: string;
  /**
   * HTML, for an answer of many figures that has no place of its own to show them.
   */
  details: string | null;
};

export type Offer = {
  /**
   * Of the answer's table, from 0. Null if it is the whole table.
   */
  row: number | null;
  fix: Fix;
};

export type PinChange = {
  /**
   * Every file as it was when the answers were pinned, or null once they are not.
   */
  files: { [key in string]: StoredFile } | null;
};

/**
 * A stretch of one document. It counts UTF-16 units, as the editor does: in the text that came with the request, or
 * for any other document in the text as it is stored.
 */
export type Place = {
  file: string;
  from: number;
  to: number;
  /**
   * That of `from`, counting from 1.
   */
  line: number;
};

export type Problem = {
  place: Place;
  severity: Severity;
  message: string;
  help: string | null;
  /**
   * Where the mistake lies, in words, if that is outside the statement that met it.
   */
  origin: string | null;
  fixes: Array<Fix>;
};

export type Read = {
  name: string;
  found: boolean;
  /**
   * For a sheet, each tab that was asked for. Null is a `sheet(…)` that names none.
   */
  tabs: Array<string | null>;
};

export type Reading = {
  page: string;
  /**
   * Whether an error has left the page unfinished.
   */
  hasError: boolean;
  /**
   * The page with its stale figures marked, if it has any. A mark's `data-finding` counts among `failures`.
   */
  preview: string | null;
  /**
   * How many figures and checks it holds.
   */
  checked: number;
  /**
   * Those that are not right.
   */
  failures: Array<Problem>;
  /**
   * Mistakes in its code, missing pictures and dead links.
   */
  problems: Array<Problem>;
  /**
   * What `check --fix` would do.
   */
  mendAll: Fix | null;
  sincePin: SincePin | null;
};

/**
 * All that a script or a draft reads, directly or not: scripts, sheets, included drafts and pictures.
 */
export type Reads = {
  files: Array<Read>;
  /**
   * False if an error or slow work kept some of it from being run, so that it may read more.
   */
  complete: boolean;
};

/**
 * Each goes with the request of the same name. A script's answers come before it, as reports.
 */
export type Reply =
  | { script: null }
  | { draft: Reading | null }
  | { docx: DocxReading | null }
  | { saveDocx: SavedDocx }
  | { reads: Reads }
  | { export: string | null }
  | { sheet: Array<Tab> }
  | { colour: Colours }
  | { complete: Completions | null }
  | { signature: string | null }
  | { help: Explained | null }
  | { reference: Array<Entry> };

/**
 * What the engine says while it works on a script. An `index` counts the statements of the outline.
 */
export type Report =
  | { event: "outline"; statements: Array<Place> }
  | { event: "working"; index: number | null; id: string }
  | { event: "cell"; index: number; cell: Cell }
  | { event: "overlay"; shown: Shown | null }
  | { event: "pin"; each: Array<Moved | null>; all: SincePin | null };

export type Request =
  | { script: ScriptRequest }
  | { draft: { name: string; text: string } }
  | { docx: DocxRequest }
  | { saveDocx: { request: DocxRequest; copy: DocxCopy } }
  | { reads: { name: string } }
  | { export: ExportRequest }
  | { sheet: { name: string } }
  | { colour: Colouring }
  | { complete: Cursor }
  | { signature: Cursor }
  | { help: Cursor }
  | { reference: Record<symbol, never> };

export type SavedDocx = { base64: string } | { problem: string };

export type ScriptRequest = {
  name: string;
  text: string;
  /**
   * Of a chart, in pixels.
   */
  width: number;
  /**
   * The ids of work that must not be started.
   */
  held: Array<string>;
  wishes: Array<Wishes>;
  overlayView: View;
};

export type Settings = { method: Method; effort: number; seed: number; samples: number | null; digits: number | null };

export type Severity = "error" | "warning";

export type SheetCell = {
  text: string;
  /**
   * `blank`, or the library's name for its kind.
   */
  kind: string;
};

export type Shown = {
  kind: ShownKind;
  html: string;
  /**
   * Whether it is a picture, or could be drawn as one.
   */
  chart: boolean;
  /**
   * Whether it is shown as a table.
   */
  figures: boolean;
  /**
   * Whether its chances can be added up, to give "at least" and "at most".
   */
  cumulative: boolean;
  /**
   * Whether it can be laid over other rolls.
   */
  roll: boolean;
};

export type ShownKind = "line" | "block" | "pass" | "fail" | "undecided";

/**
 * The questions that moved, largest first.
 */
export type SincePin = {
  listed: Array<Movement>;
  /**
   * With those that are too many to list.
   */
  count: number;
};

export type Stepper = {
  name: string;
  down: string | null;
  up: string | null;
  file: string;
  from: number;
  to: number;
  /**
   * That of `from`, counting from 1.
   */
  line: number;
};

export type StoredFile = { text: string } | { base64: string };

export type Tab = {
  name: string | null;
  headings: Array<string>;
  rows: Array<Array<SheetCell>>;
  unshown: number;
  problem: string | null;
  /**
   * Why the first few cells that cannot be read are errors.
   */
  flaws: Array<string>;
};

export type Tie = {
  /**
   * Those of an untied figure.
   */
  from: number;
  to: number;
  code: string;
  /**
   * The path of a script for the document to `use` from its start.
   */
  rules: string | null;
};

export type Token = {
  /**
   * `call`, or the library's name for its kind.
   */
  kind: string;
  file: string;
  from: number;
  to: number;
  /**
   * That of `from`, counting from 1.
   */
  line: number;
};

export type View = "exactly" | "atLeast" | "atMost";

/**
 * What the user has asked of the statement that stands `at` some place.
 */
export type Wishes = {
  at: number;
  look: Look;
  /**
   * It was stopped before its id was known, and is held unless its answer is.
   */
  stopped: boolean;
};
