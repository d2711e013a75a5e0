import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../api";
import { capitalised } from "../format";
import { complete } from "./completion";
import { colours, dice } from "./language";
import { spanOf } from "./source";

/** The least change from one text to another, which leaves the cursor and the scroll where they are. */
function difference(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let tail = 0;
  while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

function diagnosticsOf(problem: Problem | undefined, text: string): Diagnostic[] {
  if (!problem?.line) return [];
  const { line, column = 1, length = 1, message, mend } = problem;
  const sentences = [message, mend ?? ""].map(capitalised).join("\n").trim();
  return [{ ...spanOf({ line, column, length }, text), severity: "error", message: sentences }];
}

interface Props {
  label: string;
  text: string;
  /** It must be about this very text. */
  problem?: Problem;
  onChange: (text: string) => void;
}

export function Editor({ label, text, problem, onChange }: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const latest = useRef({ text, onChange });
  latest.current = { text, onChange };

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      extensions: [
        [lineNumbers(), highlightActiveLineGutter(), drawSelection(), EditorView.lineWrapping],
        [dice, syntaxHighlighting(colours), bracketMatching(), closeBrackets(), history()],
        autocompletion({ override: [complete], icons: false }),
        placeholder("Type dice, such as 4d6kh3"),
        // Tab otherwise moves on, so that the keyboard is never trapped.
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap]),
        keymap.of([...historyKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && state.doc.toString() !== latest.current.text) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString() ?? text;
    if (shown !== text) view.current?.dispatch({ changes: difference(shown, text) });
  }, [text]);

  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state) view.current?.dispatch(setDiagnostics(state, diagnosticsOf(problem, state.doc.toString())));
  }, [problem?.message, problem?.line, problem?.column, problem?.length]);

  return <div class="editor" ref={parent} />;
}
