// Times the page from inside it, so that Playwright's own delays do not count.
import { readdirSync, readFileSync } from "node:fs";
import { loadavg } from "node:os";
import type { Page } from "@playwright/test";
import { test as base, ROOT } from "../support.ts";

interface Probe {
  /** The page's clock when each kind of message last went to or came from the worker. */
  at: Record<string, number>;
  memory?: WebAssembly.Memory;
  /** The clock once the next message of this kind has come, and what it changes has been painted. */
  painted(kind: string): Promise<number>;
}

declare global {
  const probe: Probe;
}

function install(): void {
  const waiting = new Map<string, () => void>();
  const probe: Probe = {
    at: {},
    painted: async (kind) => {
      await new Promise<void>((resolve) => waiting.set(kind, resolve));
      do await new Promise(requestAnimationFrame);
      while (kind === "Report" && !document.querySelector(".drawing svg"));
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now();
    },
  };
  const note = (message: unknown) => {
    const kind = Array.isArray(message) ? message[0] : "";
    probe.at[kind] = performance.now();
    waiting.get(kind)?.();
  };
  window.Worker = class extends Worker {
    constructor(url: string | URL) {
      super(url);
      this.addEventListener("message", ({ data }) => note(data));
    }
    override postMessage(message: unknown): void {
      note(message);
      super.postMessage(message);
    }
  };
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
    await page.addInitScript(install);
    await use(page);
    console.log(`  (load average ${loadavg()[0]?.toFixed(1)})`);
  },
});

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(Math.floor(share * values.length), values.length - 1)] ?? Number.NaN;

export const ms = (time: number): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

/** Types a space, and gives the times from the request for a run to the reply and to its painting. */
export async function edit(page: Page, reply = "Report"): Promise<{ replied: number; painted: number }> {
  const timing = page.evaluate(async (reply) => {
    const [end, start] = [await probe.painted(reply), probe.at.Run ?? 0];
    return { replied: (probe.at[reply] ?? 0) - start, painted: end - start };
  }, reply);
  await page.keyboard.press("Space");
  return timing;
}

/** The recorded launches of course kernels, each as the fragment of a link. */
export function courseCases(): { name: string; fragment: string }[] {
  const folder = `${ROOT}tests/hardware/h100/kernels/`;
  const files = readdirSync(folder).filter((file) => file.endsWith(".cu") && !file.startsWith("micro_"));
  return files.flatMap((file) => {
    const source = readFileSync(folder + file, "utf8");
    return [...source.matchAll(/^\/\/ case ([\w.-]+): (.*)$/gm)].map(([, name, flags = ""]) => {
      const pairs = [...flags.matchAll(/(?:--([\w-]+)|-D)(?: *'([^']*)'| *([^-\s]\S*))?/g)];
      const settings = pairs.map(([, key = "define", quoted, bare]) => [key, quoted ?? bare ?? "1"]);
      return {
        name: `${file.slice(0, -3)}/${name}`,
        fragment: `#${new URLSearchParams([...settings, ["source", source]])}`,
      };
    });
  });
}
