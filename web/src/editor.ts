// The open file.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  highlightWhitespace,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { core } from "./core";
import { byId } from "./dom";
import { colour, language, offsets } from "./language";
import type { Finding, Range } from "./types";

const PAUSE_MS = 300;

/** A tab separates fields, so it is typed as any other character. After Esc it leaves the editor. */
function typeTab(view: EditorView): boolean {
  if (view.state.readOnly) return false;
  view.dispatch(view.state.replaceSelection("\t"), { userEvent: "input", scrollIntoView: true });
  return true;
}

export class Editor {
  name: string | null = null;
  private readonly view = new EditorView({ parent: byId("editor") });
  /** What the core has. */
  private sent: Text = this.view.state.doc;
  private pause: number | undefined;

  /** `onEdit` is called when the typing pauses. */
  constructor(private readonly onEdit: () => void) {
    this.close();
  }

  get hasUnsentEdits(): boolean {
    return this.view.state.doc !== this.sent;
  }

  close() {
    this.view.setState(EditorState.create({ extensions: EditorView.editable.of(false) }));
    this.name = null;
    this.sent = this.view.state.doc;
    byId("about-file").textContent = "";
  }

  async open(name: string) {
    if (name === this.name) return;
    const { text, encoding, editable } = await core.open(name);
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      highlightWhitespace(),
      language(name, () => this.endPause()),
      keymap.of([
        { key: "Tab", run: typeTab },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.lineWrapping,
      EditorState.readOnly.of(!editable),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          clearTimeout(this.pause);
          this.pause = window.setTimeout(() => this.endPause(), PAUSE_MS);
        } else if (update.viewportChanged && !this.hasUnsentEdits) {
          void colour(this.view, name);
        }
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.name = name;
    this.sent = this.view.state.doc;
    byId("about-file").textContent = editable
      ? `${encoding}. Esc, then Tab, leaves the editor.`
      : "Read-only.";
  }

  private endPause() {
    clearTimeout(this.pause);
    if (this.hasUnsentEdits) this.onEdit();
  }

  /** Whether there was anything to send. */
  async sendEdits(): Promise<boolean> {
    if (this.name === null || !this.hasUnsentEdits) return false;
    const text = this.view.state.doc;
    await core.edit(this.name, text.toString());
    this.sent = text;
    return true;
  }

  /** Takes the core's text after a fix, as a change that can be undone. Typing since then wins. */
  async reload() {
    if (this.name === null) return;
    const text = this.view.state.toText((await core.open(this.name)).text);
    if (this.hasUnsentEdits || text.eq(this.sent)) return;
    const anchor = Math.min(this.view.state.selection.main.from, text.length);
    this.view.dispatch({
      changes: { from: 0, to: this.sent.length, insert: text },
      selection: { anchor },
      scrollIntoView: true,
    });
    this.sent = this.view.state.doc;
  }

  select(range: Range) {
    const { from, to } = offsets(this.view.state.doc, range);
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }

  mark(findings: Finding[]) {
    if (this.name === null || this.hasUnsentEdits) return;
    const diagnostics: Diagnostic[] = [];
    for (const { place, severity, message, remarks, rule } of findings) {
      if (place.file !== this.name) continue;
      diagnostics.push({
        ...offsets(this.sent, place.range),
        severity: severity === "note" ? "info" : severity,
        message: [message, ...remarks].join("\n"),
        source: rule,
      });
    }
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    void colour(this.view, this.name);
  }
}
