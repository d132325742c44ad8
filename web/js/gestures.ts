// Turns the mouse and touch on a chart into stretches to show and places to pick. Places are shares of the element's
// size. Its `data-cycles` is how many cycles it shows; with `data-pans`, a plain drag pans and does not select.
import type { Watch } from "./layout.ts";

type Stretch = [from: number, to: number];
type Place = [x: number, y: number];

/** A drag of fewer pixels is a click. */
const LEAST_DRAG = 5;
/** A notch of the wheel zooms by this, and a touchpad's small steps by less. */
const NOTCH = Math.log(1.2);

const scaled = (factor: number, around: number): Stretch => [around - around / factor, around + (1 - around) / factor];

export function watchGestures(
  element: HTMLElement,
  onShow: (stretch: Stretch) => void,
  onPoint: (place: Place | null) => void,
  onPick: (place: Place) => void,
): Watch {
  const listening = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void) =>
    element.addEventListener(type, handle, { signal: listening.signal, passive: false });
  const place = (event: MouseEvent): Place => {
    const box = element.getBoundingClientRect();
    const share = (value: number) => Math.min(Math.max(value, 0), 0.9999);
    return [share((event.clientX - box.left) / box.width), share((event.clientY - box.top) / box.height)];
  };
  const pointers = new Map<number, number>();
  let press: { at: number; selects: boolean; moved: boolean } | undefined;
  const paintSelection = (from: number, to: number) => {
    element.style.setProperty("--from", `${100 * Math.min(from, to)}%`);
    element.style.setProperty("--length", `${100 * Math.abs(to - from)}%`);
  };
  /** The view moves by whole cycles, so what is left of a step waits for the next. */
  let owed = 0;
  const pan = (share: number) => {
    const cycles = Number(element.dataset.cycles);
    const step = Math.trunc((owed + share) * cycles) / cycles;
    owed += share - step;
    if (step) onShow([step, 1 + step]);
  };

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    const [at] = place(event);
    pointers.set(event.pointerId, at);
    const selects = event.pointerType === "mouse" && event.shiftKey === "pans" in element.dataset;
    press = { at, selects, moved: pointers.size > 1 };
    onPoint(place(event));
  });
  on("pointermove", (event) => {
    const [before, [now]] = [pointers.get(event.pointerId), place(event)];
    if (before === undefined || !press) return onPoint(place(event));
    press.moved ||= Math.abs(now - press.at) * element.clientWidth >= LEAST_DRAG;
    if (!press.moved) return;
    onPoint(null);
    if (press.selects) return paintSelection(press.at, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other === undefined) {
      pan(before - now);
    } else {
      const factor = (now - other) / (before - other);
      if (!(factor > 0 && Number.isFinite(factor)) || Math.abs(factor - 1) < 0.05) return;
      onShow(scaled(factor, other));
    }
    pointers.set(event.pointerId, now);
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    on(type, (event) => {
      if (!pointers.delete(event.pointerId) || !press || pointers.size > 0) return;
      const [now] = place(event);
      if (type === "pointerup" && !press.moved) onPick(place(event));
      else if (press.selects && now !== press.at) onShow([Math.min(press.at, now), Math.max(press.at, now)]);
      paintSelection(0, 0);
    });
  }
  on("pointerleave", (event) => event.pointerType === "mouse" && onPoint(null));
  on("blur", () => onPoint(null));
  // The plain wheel scrolls the page. A touchpad's pinch arrives as the wheel with Ctrl.
  on("wheel", (event) => {
    if (event.ctrlKey || event.metaKey) {
      onShow(scaled(Math.exp(Math.min(Math.max(-event.deltaY / 100, -NOTCH), NOTCH)), place(event)[0]));
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      pan((event.deltaX || event.deltaY) / element.clientWidth);
    } else return;
    event.preventDefault();
  });
  return { disconnect: () => listening.abort() };
}
