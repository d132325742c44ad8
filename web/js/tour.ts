// Sets the tour's card beside what it speaks of.
import { autoUpdate, computePosition, flip, offset, shift } from "@floating-ui/dom";
import type { Watch } from "./layout.ts";

export function pointAt(card: HTMLElement, selector: string): Watch {
  const target = document.querySelector(selector) ?? document.body;
  const place = async () => {
    const middleware = [
      offset(10),
      flip({ fallbackPlacements: ["top-start", "right-start"] }),
      shift({ padding: 8, crossAxis: true }),
    ];
    const { x, y } = await computePosition(target, card, { placement: "bottom-start", strategy: "fixed", middleware });
    Object.assign(card.style, { left: `${x}px`, top: `${y}px` });
  };
  target.classList.add("toured");
  target.scrollIntoView({ block: "center" });
  const stop = autoUpdate(target, card, place);
  card.querySelector<HTMLElement>(".primary")?.focus({ preventScroll: true });
  return {
    disconnect() {
      stop();
      target.classList.remove("toured");
      // At the end the card goes, and the focus with it.
      queueMicrotask(() => card.isConnected || document.querySelector<HTMLElement>(".actions button")?.focus());
    },
  };
}
