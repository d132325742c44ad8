// Times the page from inside it, so that Playwright's own delays do not count.
import { loadavg } from "node:os";
import type { Page } from "@playwright/test";
import { test as base } from "../support.ts";

interface Probe {
  /** The page's clock when each kind of message last went to or came from a worker, or a file was `Saved`. */
  at: Record<string, number>;
  memory?: WebAssembly.Memory;
  /** The clock at the next of these. */
  next(kind: string): Promise<number>;
  /** The clock once no element matches `pending`, and that has been painted. */
  painted(pending?: string): Promise<number>;
}

declare global {
  const probe: Probe;
}

function install(): void {
  const waiting = new Map<string, (time: number) => void>();
  const probe: Probe = {
    at: {},
    next: (kind) => new Promise((resolve) => waiting.set(kind, resolve)),
    painted: async (pending = "[aria-busy=true], [data-state=running], .drawing:not(canvas):empty") => {
      const deadline = performance.now() + 60_000;
      do await new Promise(requestAnimationFrame);
      while (document.querySelector(pending) && performance.now() < deadline);
      const stuck = document.querySelector(pending);
      if (stuck) throw new Error(`still pending after a minute: ${stuck.outerHTML.slice(0, 200)}`);
      // A task that a frame posts runs after that frame's painting.
      const { port1, port2 } = new MessageChannel();
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(null);
      });
      return performance.now();
    },
  };
  const note = (kind: string, time = performance.now()) => {
    probe.at[kind] = time;
    waiting.get(kind)?.(time);
  };
  window.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      this.addEventListener("message", ({ data }) => Array.isArray(data) && note(data[0]));
    }
    override postMessage(message: unknown): void {
      if (Array.isArray(message)) note(message[0]);
      super.postMessage(message);
    }
  };
  HTMLAnchorElement.prototype.click = () => note("Saved");
  for (const kind of ["click", "input", "change", "popstate"]) addEventListener(kind, () => note("Act"), true);
  addEventListener("TrunkApplicationStarted", (event) => {
    probe.memory = (event as CustomEvent).detail.wasm.memory;
  });
  Object.assign(window, { probe });
}

interface Fixtures {
  /** The processor time of all the page's threads so far, in ms. Other programs hardly change it. */
  processorTime: () => Promise<number>;
}

export const test = base.extend<Fixtures>({
  processorTime: async ({ browser }, use) => {
    const session = await browser.newBrowserCDPSession();
    await use(async () => {
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      return 1000 * Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ cpuTime }) => cpuTime));
    });
  },
  page: async ({ page }, use) => {
    test.setTimeout(8 * 60_000);
    await page.addInitScript(install);
    await use(page);
    console.log(`  (load average ${loadavg()[0]?.toFixed(1)})`);
  },
});

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(share * values.length), values.length - 1)] ?? Number.NaN;

export const ms = (time: number): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

export const spread = (times: number[]): string =>
  `median ${ms(quantile(times, 0.5))}, at most ${ms(quantile(times, 1))}`;

/** Other programs only ever slow a try down. */
export async function best(measure: () => Promise<number>, tries = 3): Promise<number> {
  let least = Number.POSITIVE_INFINITY;
  for (let count = 0; count < tries; count++) least = Math.min(least, await measure());
  return least;
}

/** The time from the request for the last run to its report. */
export const lastRun = (page: Page): Promise<number> =>
  page.evaluate(() => (probe.at.Report ?? Number.NaN) - (probe.at.Run ?? Number.NaN));

/** Waits until the page has begun on all that it was given to evaluate, which an input or a new address could overtake. */
export const listening = (page: Page): Promise<void> => page.evaluate(() => {});

/** Types a space, and gives the times from the request for a run to the reply and to its painting. */
export async function edit(page: Page, reply = "Report"): Promise<{ replied: number; painted: number }> {
  const timing = page.evaluate(async (reply) => {
    const [replied, painted, start] = [await probe.next(reply), await probe.painted(), probe.at.Run ?? Number.NaN];
    return { replied: replied - start, painted: painted - start };
  }, reply);
  await listening(page);
  await page.keyboard.press("Space");
  return timing;
}

/** The time from a click, an input or a new address until all that follows from it is painted, or until `end`. */
export async function timed(page: Page, act: () => Promise<unknown>, end?: string): Promise<number> {
  const timing = page.evaluate(async (end) => {
    const [started, ended] = [probe.next("Act"), end && probe.next(end)];
    const start = await started;
    return (await (ended || probe.painted())) - start;
  }, end);
  await listening(page);
  await act();
  return timing;
}
