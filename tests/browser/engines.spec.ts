// The main path in Firefox and WebKit, as Linux distributions ship them. Playwright can drive only its own builds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { launch } from "puppeteer-core";
import { onPath } from "./programs.ts";
import { expect, KERNEL, link, serving, test } from "./support.ts";

interface Driver {
  go(url: string): Promise<unknown>;
  evaluate(expression: string): Promise<unknown>;
  click(selector: string): Promise<unknown>;
  type(text: string): Promise<unknown>;
  close(): Promise<unknown>;
}

async function firefox(executablePath: string): Promise<Driver> {
  const browser = await launch({ browser: "firefox", executablePath, timeout: 0, defaultViewport: null });
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  return {
    go: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    click: (selector) => page.click(selector),
    type: (text) => page.keyboard.type(text),
    close: () => browser.close(),
  };
}

async function webkit(driver: string): Promise<Driver> {
  let origin = "";
  await serving(
    () => {},
    async (free) => {
      origin = free;
    },
  );
  const env = { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const flags = ["-a", "-s", "-screen 0 1280x1024x24", driver, `--port=${new URL(origin).port}`, "--host=127.0.0.1"];
  const group = spawn("xvfb-run", flags, { env, detached: true, stdio: "ignore" });
  await once(group, "spawn");
  const stop = () => group.pid && process.kill(-group.pid);
  const post = async (path: string, body: object) => {
    const { value } = await (await fetch(origin + path, { method: "POST", body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => fetch(`${origin}/status`)).toPass({ timeout: 30_000 });
    const session = `/session/${(await post("/session", { capabilities: {} })).sessionId}`;
    const key = (value: string) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
    return {
      go: (url) => post(`${session}/url`, { url }),
      evaluate: (expression) => post(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      async click(value) {
        const [element] = Object.values(await post(`${session}/element`, { using: "css selector", value }));
        await post(`${session}/element/${element}/click`, {});
      },
      type: (text) =>
        post(`${session}/actions`, { actions: [{ type: "key", id: "keys", actions: [...text].flatMap(key) }] }),
      close: () => fetch(origin + session, { method: "DELETE" }).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

const ENGINES = [
  ["Firefox", onPath("firefox-esr") ?? onPath("firefox"), firefox],
  ["WebKit", onPath("WebKitWebDriver"), webkit],
] as const;

for (const [name, program, start] of ENGINES) {
  test(`load, edit, result and share in ${name}`, async ({ site, open, app }) => {
    test.skip(!program && !process.env.CI, `${name} is not installed`);
    test.slow();
    const browser = await start(program ?? `${name} is not installed`);
    const read = (selector: string, property = "textContent") =>
      browser.evaluate(`document.querySelector(${JSON.stringify(selector)})?.${property} ?? ""`);
    const verdict = () => read(".result:has([data-state=done]) .verdict");
    try {
      await browser.go(site + link({ source: KERNEL.replace("x[i] *= 2", "\nx[i] *= 2\n/ 1\n"), grid: "64" }));
      await expect.poll(verdict).toMatch(/bound by/);
      const before = await verdict();
      await browser.click(".cm-line:nth-child(5)");
      await browser.type(" / x[7 * i]");
      await expect.poll(() => read(".cm-content")).toContain("/ 1 / x[7 * i]");
      await expect.poll(verdict).toMatch(/bound by/);
      const after = await verdict();
      expect(after).not.toBe(before);
      expect(await read(".drawing polygon", "tagName")).toBe("polygon");
      await browser.click(".actions .primary");
      await expect.poll(() => read("dialog textarea", "value")).toContain(site);
      await open(new URL(String(await read("dialog textarea", "value"))).hash);
      expect(await app.root.locator(".verdict").textContent(), "Chromium gives the same from its link").toBe(after);
    } finally {
      await browser.close();
    }
  });
}
