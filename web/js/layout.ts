export interface Watch {
  disconnect(): void;
}

/** In sixteenths of a rem. */
export function widthOf(element: Element): number {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  return Math.round((element.clientWidth * 16) / rem);
}

/** Reports an element's width now and whenever it changes. */
export function watchWidth(element: Element, onWidth: (width: number) => void): Watch {
  const observer = new ResizeObserver(() => onWidth(widthOf(element)));
  observer.observe(element);
  return observer;
}

/** Brings the first match into view, unless one is there. Unlike `scrollIntoView`, it never moves the page or its host. */
export function scrollWithin(scroller: Element, selector: string): void {
  const frame = scroller.getBoundingClientRect();
  const boxes = [...scroller.querySelectorAll(selector)].map((match) => match.getBoundingClientRect());
  if (!boxes[0] || boxes.some((box) => box.top >= frame.top + box.height && box.bottom <= frame.bottom)) return;
  scroller.scrollTop += boxes[0].top - frame.top - frame.height / 3;
}
