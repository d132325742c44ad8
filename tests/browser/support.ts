// The built site on a sub-path of one origin, a course page on another, and the page's parts by their names.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import sirv from "sirv";

export { expect };

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const SUB_PATH = "/course/warpscope/";

export const KERNEL = `__global__ void scale(int n, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}
`;

export const listing = (name: string): string => readFileSync(`${ROOT}tests/hardware/h100/sass/${name}.sass`, "utf8");

/** The plain form of a link, as a script would write it. */
export const link = (settings: Record<string, string>): string => `#${new URLSearchParams(settings)}`;

export class App {
  readonly editor: Locator;
  readonly verdict: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly chart: Locator;

  constructor(readonly root: Page | FrameLocator) {
    this.editor = root.getByRole("textbox", { name: "Source" });
    this.verdict = root.locator(".verdict h2");
    this.status = root.locator(".status");
    this.problems = root.getByRole("log", { name: "Problems" });
    this.chart = root.getByRole("img", { name: /^Eligible warps per cycle/ });
  }

  button = (name: string | RegExp) => this.root.getByRole("button", { name, exact: true });
  field = (name: string) => this.root.getByRole("textbox", { name, exact: true });
  picker = (name: string) => this.root.getByRole("combobox", { name, exact: true });
  tab = (name: string) => this.root.getByRole("tab", { name: new RegExp(`^${name}`) });
  metric = (label: string) =>
    this.root
      .getByRole("row")
      .filter({ has: this.button(label) })
      .locator(".value");

  /** Opens the menu that saves a chart or a table, and gives the button of one format. */
  async format(title: string, name: string): Promise<Locator> {
    await this.root.getByLabel(`Save ${title}`, { exact: true }).click();
    return this.root.locator(".save[open]").getByRole("button", { name });
  }

  /** Waits for a result that is of the scenario as it now stands. */
  async done(): Promise<void> {
    await expect(this.status).toHaveAttribute("data-state", "done");
  }

  /** Also waits for all that the views have asked of the worker, such as a replay or a sweep. */
  async settled(): Promise<void> {
    await this.done();
    await expect(this.root.locator("[aria-busy=true]")).toHaveCount(0);
  }

  async write(source: string): Promise<void> {
    await this.editor.fill(source);
  }

  /** The editor's lines that are in view. */
  async text(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }
}

export async function saved(page: Page, button: Locator): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await download.path());
}

/** WCAG 2.2 AA, as far as axe can tell, and no scrolling sideways. `within` is a selector. */
export async function expectAccessible(page: Page, view: string, within = "html"): Promise<void> {
  const rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const axe = new AxeBuilder({ page })
    .setLegacyMode()
    .include(within)
    .options({ resultTypes: ["violations"] });
  const { violations } = await axe.withTags(rules).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect.soft(found, view).toEqual([]);
  await expectNoSideScroll(page, view);
}

export async function expectNoSideScroll(page: Page, view: string): Promise<void> {
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(excess, `${view} scrolls sideways`).toBeLessThanOrEqual(0);
}

/** Drops files, by name and content. */
export async function drop(target: Locator, files: Record<string, string | number[]>): Promise<void> {
  await target.evaluate((target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) {
      dataTransfer.items.add(new File([typeof content === "string" ? content : new Uint8Array(content)], name));
    }
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

/** Port 0 is any free one. */
export async function serving(listener: RequestListener, use: (origin: string) => Promise<void>, port = 0) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
  await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  server.closeAllConnections();
  await new Promise((resolve) => server.close(resolve));
}

interface Fixtures {
  /** The site's URL. */
  site: string;
  /** Shows this HTML on another origin. */
  host: (html: string) => Promise<void>;
  app: App;
  /** Loads the site with this fragment, and waits for its result. */
  open: (fragment?: string) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  site: async ({ context }, use) => {
    const files = sirv(`${ROOT}dist`, { setHeaders: (reply) => reply.setHeader("Access-Control-Allow-Origin", "*") });
    const listener: RequestListener = (request, reply) => {
      if (!request.url?.startsWith(SUB_PATH)) return reply.writeHead(404).end();
      request.url = request.url.slice(SUB_PATH.length - 1);
      files(request, reply);
    };
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => /^http(?!:\/\/127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()));
    await serving(listener, (origin) => use(origin + SUB_PATH), Number(process.env.WARPSCOPE_PORT ?? 0));
    expect(faults.filter((fault) => !fault.includes("on purpose"))).toEqual([]);
  },
  host: async ({ page }, use) => {
    let body = "";
    const listener: RequestListener = (_, reply) => reply.writeHead(200, { "Content-Type": "text/html" }).end(body);
    await serving(listener, (origin) =>
      use(async (html) => {
        body = `<!doctype html><title>A course</title><body style="width:750px">${html}`;
        await page.goto(origin);
      }),
    );
  },
  app: ({ page }, use) => use(new App(page)),
  open: ({ page, site, app }, use) =>
    use(async (fragment = "") => {
      await page.goto(site + fragment);
      await app.done();
    }),
});
