// Turns the mouse, touch and keys on a chart into stretches to show. Places are shares of the element's width.
import type { Watch } from "./layout.ts";

type Stretch = [from: number, to: number];

/** A drag of fewer pixels is a click. */
const LEAST_DRAG = 5;

const scaled = (factor: number, around: number): Stretch => [around - around / factor, around + (1 - around) / factor];
const shifted = (by: number): Stretch => [by, 1 + by];

const KEYS: Record<string, Stretch> = {
  "+": scaled(2, 0.5),
  "=": scaled(2, 0.5),
  "-": scaled(0.5, 0.5),
  ArrowLeft: shifted(-0.125),
  ArrowRight: shifted(0.125),
  Home: shifted(-1e12),
  End: shifted(1e12),
  "0": scaled(1e-18, 0.5),
};

export function watchGestures(
  element: HTMLElement,
  onShow: (stretch: Stretch) => void,
  onPoint: (place: number | null) => void,
): Watch {
  const listening = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void) =>
    element.addEventListener(type, handle, { signal: listening.signal, passive: false });
  const place = (event: MouseEvent) => {
    const box = element.getBoundingClientRect();
    return Math.min(Math.max((event.clientX - box.left) / box.width, 0), 0.9999);
  };
  const pointers = new Map<number, number>();
  let selecting: number | undefined;
  const paintSelection = (from: number, to: number) => {
    element.style.setProperty("--from", `${100 * Math.min(from, to)}%`);
    element.style.setProperty("--length", `${100 * Math.abs(to - from)}%`);
  };

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    selecting = event.pointerType === "mouse" && !event.shiftKey ? place(event) : undefined;
    onPoint(place(event));
  });
  on("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), place(event)];
    onPoint(now);
    if (before === undefined) return;
    if (selecting !== undefined) return paintSelection(selecting, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other === undefined) {
      // A step of less than a cycle would be rounded away, so small ones add up first.
      if (Math.abs(before - now) < 1 / 30) return;
      onShow(shifted(before - now));
    } else {
      const factor = (now - other) / (before - other);
      if (!(factor > 0 && Number.isFinite(factor)) || Math.abs(factor - 1) < 0.05) return;
      onShow(scaled(factor, other));
    }
    pointers.set(event.pointerId, now);
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    on(type, (event) => {
      const [from, to] = [selecting ?? place(event), place(event)];
      if (Math.abs(to - from) * element.clientWidth >= LEAST_DRAG) onShow([Math.min(from, to), Math.max(from, to)]);
      pointers.delete(event.pointerId);
      selecting = undefined;
      paintSelection(0, 0);
    });
  }
  on("pointerleave", (event) => event.pointerType === "mouse" && onPoint(null));
  on("blur", () => onPoint(null));
  on("dblclick", () => onShow(scaled(1e-18, 0.5)));
  // The plain wheel scrolls the page. A touchpad's pinch arrives as the wheel with Ctrl.
  on("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    onShow(scaled(event.deltaY < 0 ? 1.2 : 1 / 1.2, place(event)));
  });
  on("keydown", (event) => {
    const stretch = KEYS[event.key];
    if (!stretch || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    onShow(stretch);
  });
  return { disconnect: () => listening.abort() };
}
