// Everything that belongs to one line of the source has `data-line`, and lights up when any of it has pointer or focus.
import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

export const numberedLines = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const lines = new RangeSetBuilder<Decoration>();
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from } = doc.line(number);
    lines.add(from, from, Decoration.line({ attributes: { "data-line": String(number) } }));
  }
  return lines.finish();
});

export function installLinks(): void {
  const style = document.head.appendChild(document.createElement("style"));
  const light = ({ target }: Event) => {
    const owner = target instanceof Element ? target.closest<HTMLElement>("[data-line]") : null;
    // The pointer rests in the editor all the time, where it has something to point out only beside the listing.
    const scope = owner?.matches(".cm-line") ? ".source:has(.listing) " : "";
    const rule = owner ? `${scope}[data-line="${Number(owner.dataset.line)}"] { --lit: 1 }` : "";
    if (style.textContent !== rule) style.textContent = rule;
  };
  // Not pointerover, which also fires when the focus scrolls the listing under a pointer at rest.
  for (const kind of ["pointermove", "pointerdown", "focusin"]) document.addEventListener(kind, light);
}
