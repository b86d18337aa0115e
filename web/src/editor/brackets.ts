// Closes a bracket as it is opened. The user's own closing bracket takes its place, on a later line too.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { bracketMatching } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** Enter between two brackets sends the second down a line, where CodeMirror would no longer type over it. */
const typingOver = EditorView.inputHandler.of((view, from, to, typed) => {
  const opener = OPENERS[typed];
  if (!opener || from !== to) return false;
  const text = view.state.doc.toString();
  const [ahead] = /^[ \t]*\n[ \t]*\S|^[)\]}](?=[)\]}]*(\n|$))/.exec(text.slice(from)) ?? [];
  if (!ahead?.endsWith(typed) || text.split(opener).length !== text.split(typed).length) return false;
  view.dispatch({
    changes: { from, to: from + ahead.length, insert: typed },
    selection: { anchor: from + 1 },
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
});

const data = [{ closeBrackets: { brackets: ["(", "[", "{", '"'] } }];

export const brackets: Extension = [
  EditorState.languageData.of(() => data),
  typingOver,
  closeBrackets(),
  bracketMatching(),
  keymap.of(closeBracketsKeymap),
];
