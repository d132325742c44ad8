// CodeMirror, as a view of the app's text.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  MatchDecorator,
  placeholder,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { type Heat, heatGutter, setHeat } from "./heat.ts";
import { prose } from "./help.ts";
import { numberedLines } from "./linked.ts";

interface Problem {
  from: number;
  to: number;
  severity: "error" | "warning" | "note";
  message: string;
  fix?: [label: string, index: number];
}

/** Marks a change that came from the app, and so is no news to it. */
const fromApp = Annotation.define<boolean>();

function marking(regexp: RegExp, style: string): Extension {
  const words = new MatchDecorator({ regexp, decoration: Decoration.mark({ class: style }) });
  return ViewPlugin.define(
    (view) => ({
      marks: words.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = words.updateDeco(update, this.marks);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}

const FOR_KERNELS: Extension = [
  heatGutter,
  numberedLines,
  StreamLanguage.define(cpp),
  // The C++ mode knows none of these.
  marking(/\b(__\w+__|__sync\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize)\b/g, "tok-cuda"),
  syntaxHighlighting(classHighlighter),
  bracketMatching(),
  indentOnInput(),
  placeholder("Paste a CUDA kernel, a whole .cu file or a SASS listing, or drop a file here."),
  keymap.of([indentWithTab]),
  EditorView.contentAttributes.of({ "aria-label": "Source", "aria-describedby": "editor-keys" }),
];

const FOR_LESSONS: Extension = [
  marking(/^(## .*|\+\+\+|\[+\w+\]+)$/g, "tok-heading"),
  marking(/^(# .*|```.*)$/g, "tok-comment"),
  marking(/\{\{.*?\}\}/g, "tok-number"),
  EditorView.contentAttributes.of({ "aria-label": "Lesson file" }),
];

export function lessonEditor(parent: HTMLElement, onText: (text: string) => void): Editor {
  const ignore = () => {};
  return new Editor(parent, onText, ignore, ignore, FOR_LESSONS);
}

export class Editor {
  private readonly view: EditorView;
  private readonly lock = new Compartment();

  constructor(
    parent: HTMLElement,
    onText: (text: string) => void,
    onLine: (line: number) => void,
    private readonly onFix: (index: number) => void,
    kind = FOR_KERNELS,
  ) {
    const report = ({ docChanged, selectionSet, transactions, state }: ViewUpdate) => {
      if (transactions.some((transaction) => transaction.annotation(fromApp))) return;
      if (docChanged) onText(state.doc.toString());
      if (selectionSet) onLine(state.doc.lineAt(state.selection.main.head).number);
    };
    const extensions = [
      lineNumbers(),
      kind,
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      EditorView.lineWrapping,
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ tabindex: "0" }),
      EditorView.updateListener.of(report),
      this.lock.of([]),
    ];
    this.view = new EditorView({ parent, extensions });
    if (kind !== FOR_KERNELS) return;
    const keys = Object.assign(document.createElement("p"), { id: "editor-keys" });
    keys.textContent = "Esc, then Tab, leaves the editor";
    parent.append(keys);
  }

  /** Changes only what differs, so that the cursor stays and Undo brings the old text back. */
  show(text: string, locked: boolean): void {
    const old = this.view.state.doc.toString();
    if (old === text && locked === this.view.state.readOnly) return;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const isOther = head + tail < shorter / 2;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      selection: isOther ? { anchor: 0 } : undefined,
      effects: [this.lock.reconfigure(EditorState.readOnly.of(locked)), ...(isOther ? [setHeat(this.text, [])] : [])],
      annotations: [fromApp.of(true), isolateHistory.of("full"), Transaction.addToHistory.of(old !== "")],
    });
    if (isOther) this.view.scrollDOM.scrollTo(0, 0);
  }

  showProblems(source: string, problems: Problem[]): void {
    if (source !== this.text.toString()) return;
    const diagnostics = problems.map(({ from, to, severity, message, fix }): Diagnostic => {
      const renderMessage = () => {
        const box = document.createElement("div");
        box.append(...prose(message));
        return box;
      };
      const actions = fix && [{ name: fix[0].replaceAll("`", ""), apply: () => this.onFix(fix[1]) }];
      return { from, to, severity: severity === "note" ? "info" : severity, message, renderMessage, actions };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  showHeat(source: string, lines: Heat[]): void {
    if (source === this.text.toString()) this.view.dispatch({ effects: setHeat(this.text, lines) });
  }

  reveal(line: number): void {
    const anchor = this.text.line(Math.min(line, this.text.lines)).from;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }) });
    this.view.focus();
  }

  /** Moves neither the cursor nor the page, and leaves someone who is typing alone. */
  scrollTo(line: number): void {
    if (this.view.hasFocus || line > this.text.lines) return;
    this.view.scrollDOM.scrollTop = this.view.lineBlockAt(this.text.line(line).from).top;
  }

  destroy(): void {
    this.view.destroy();
  }

  private get text(): Text {
    return this.view.state.doc;
  }
}
