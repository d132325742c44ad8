// One tooltip for everything that has `data-help`. It shows on hover, focus and tap, stays under the pointer, and
// Escape dismisses it.
import { computePosition, flip, offset, shift } from "@floating-ui/dom";

const DELAY_MS = 200;

/** Lines become paragraphs and backticks code. Nothing is read as markup. */
export function prose(text: string): HTMLElement[] {
  const code = (textContent: string) => Object.assign(document.createElement("code"), { textContent });
  return text.split("\n").map((line) => {
    const paragraph = document.createElement("p");
    paragraph.append(...line.split("`").map((part, index) => (index % 2 ? code(part) : part)));
    return paragraph;
  });
}

export function installHelp(): void {
  const tip = Object.assign(document.createElement("div"), { id: "help", role: "tooltip", hidden: true });
  document.body.append(tip);
  let owner: HTMLElement | null = null;
  let timer: number | undefined;

  const show = async (next: HTMLElement | null) => {
    clearTimeout(timer);
    owner?.removeAttribute("aria-describedby");
    owner = next;
    tip.hidden = !next;
    if (!next) return;
    tip.replaceChildren(...prose(next.dataset.help ?? ""));
    next.setAttribute("aria-describedby", tip.id);
    const middleware = [offset(6), flip(), shift({ padding: 8 })];
    const { x, y } = await computePosition(next, tip, { placement: "bottom-start", strategy: "fixed", middleware });
    Object.assign(tip.style, { left: `${x}px`, top: `${y}px` });
  };
  const target = (event: Event) => (event.target instanceof Element ? event.target : document.body);
  const helped = (event: Event) => target(event).closest<HTMLElement>("[data-help]");

  document.addEventListener("pointerover", (event) => {
    clearTimeout(timer);
    const next = helped(event);
    const isKept = next === owner || tip.contains(target(event)) || (!next && owner?.matches(":focus-visible"));
    if (!isKept) timer = window.setTimeout(show, DELAY_MS, next);
  });
  document.addEventListener("focusin", (event) => show(helped(event)));
  document.addEventListener("focusout", () => tip.matches(":hover") || show(null));
  document.addEventListener("click", (event) => {
    if (!tip.contains(target(event))) void show(target(event).closest("button:not(.term)") ? null : helped(event));
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && show(null));
  document.addEventListener("scroll", () => show(owner?.matches(":focus, :hover") ? owner : null), true);
}
