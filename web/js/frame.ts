// The page as a frame in someone else's.

const isFramed = window.parent !== window;

/** Tells the host how tall the page is, in the message that Canvas and other course sites understand. */
export function reportHeight(): void {
  if (!isFramed) return;
  const post = () => parent.postMessage({ subject: "lti.frameResize", height: document.body.offsetHeight + 1 }, "*");
  new ResizeObserver(post).observe(document.body);
}

/** Waits until a frame is scrolled into view, so that a host page with many of them stays light. */
export function whenSeen(): Promise<void> {
  return new Promise((resolve) => {
    if (!isFramed) return resolve();
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    }).observe(document.body);
  });
}
