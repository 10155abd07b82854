// Colours, hovers and completions, all from the core.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import { core } from "./core";
import { element } from "./dom";
import { ask } from "./tasks";
import type { Position, Range } from "./types";

function offsetOf(text: Text, [line, column]: Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + column, to);
}

export function offsets(text: Text, [start, end]: Range) {
  return { from: offsetOf(text, start), to: offsetOf(text, end) };
}

function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return [line.number - 1, offset - line.from];
}

const setColours = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((own) => own.is(setColours))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Colours the lines that are in view. */
export async function colour(view: EditorView, name: string) {
  const text = view.state.doc;
  const [[first], [last]] = [positionOf(text, view.viewport.from), positionOf(text, view.viewport.to)];
  const tokens = await ask(() => core.tokens(name, first, last));
  if (tokens === null || view.state.doc !== text) return;
  const marks = [];
  for (const [range, kind] of tokens) {
    const { from, to } = offsets(text, range);
    if (from < to) marks.push(Decoration.mark({ class: `token-${kind}` }).range(from, to));
  }
  view.dispatch({ effects: setColours.of(Decoration.set(marks, true)) });
}

/** `sendEdits` makes the core's text the same as the editor's. */
export function language(name: string, sendEdits: () => void): Extension {
  const hover = async (view: EditorView, offset: number) => {
    sendEdits();
    const text = view.state.doc;
    const found = await ask(() => core.hover(name, positionOf(text, offset)));
    if (found === null) return null;
    const { from, to } = offsets(text, found[0]);
    return { pos: from, end: to, create: () => ({ dom: element("div", "hover", found[1]) }) };
  };
  const complete = async ({ state, pos, explicit }: CompletionContext) => {
    sendEdits();
    const found = await ask(() => core.complete(name, positionOf(state.doc, pos)));
    if (found === null) return null;
    const { from } = offsets(state.doc, found.range);
    if (from === pos && !explicit) return null;
    return {
      from,
      options: found.candidates.map(([label, detail]) => ({ label, detail })),
      validFor: /^\w*$/,
    };
  };
  return [colours, hoverTooltip(hover), autocompletion({ override: [complete], icons: false })];
}
