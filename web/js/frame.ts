// The page as a frame in someone else's, and as the host of its own preview.
import type { Watch } from "./layout.ts";

const isFramed = window.parent !== window;

/** The message that Canvas and other course sites understand. */
const RESIZE = "lti.frameResize";

/** Tells the host how tall the page is, now and whenever that changes. */
export function reportHeight(): void {
  if (!isFramed) return;
  const post = () => parent.postMessage({ subject: RESIZE, height: document.body.offsetHeight + 1 }, "*");
  new ResizeObserver(post).observe(document.body);
}

/** Passes on what a frame of this page reports. */
export function watchHeight(onHeight: (height: number) => void): Watch {
  const listener = ({ data }: MessageEvent) => {
    if (data?.subject === RESIZE && Number.isInteger(data.height) && data.height > 0) onHeight(data.height);
  };
  addEventListener("message", listener);
  return { disconnect: () => removeEventListener("message", listener) };
}

/** A frame starts once it is scrolled into view, so that a host page with many of them stays light. */
export function whenSeen(start: (nothing: null) => void): void {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    start(null);
  });
  if (isFramed) observer.observe(document.documentElement);
  else start(null);
}
