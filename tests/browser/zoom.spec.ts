import type { Locator } from "@playwright/test";
import { type App, expect, KERNEL, link, test } from "./support.ts";

/** The first cycle in view, and how many there are. */
async function shown(app: App): Promise<{ start: number; length: number }> {
  const summary = (await app.chart.getAttribute("aria-label")) ?? "";
  const [, first, last] = summary.replaceAll(",", "").match(/cycles (\d+) to (\d+)/) ?? [];
  return { start: Number(first), length: Number(last) - Number(first) + 1 };
}

async function point(surface: Locator, share: number): Promise<{ x: number; y: number }> {
  const box = (await surface.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  return { x: box.x + share * box.width, y: box.y + box.height / 2 };
}

test.use({ hasTouch: true });
test.beforeEach(({ open }) => open(link({ source: KERNEL })));

test("buttons zoom down to single cycles, in which warps are whole", async ({ app, page }) => {
  const whole = await shown(app);
  for (let step = 0; step < 8; step++) await app.button("Zoom in").click();
  await expect(page.getByText("Each step is one cycle.")).toBeVisible();
  await page.getByText("As a table").first().click();
  await expect(page.locator("details tbody tr")).toHaveText(Array(4).fill(/^[\d,]+[01]$/));
  await app.button("All cycles").click();
  expect(await shown(app)).toEqual(whole);
});

test("the keys zoom and pan", async ({ app, page }) => {
  const whole = await shown(app);
  const surface = page.getByRole("application", { name: "Chart zoom" });
  await surface.press("+");
  const half = await shown(app);
  expect(half.length / whole.length).toBeCloseTo(0.5);
  await surface.press("ArrowRight");
  expect((await shown(app)).start).toBeGreaterThan(half.start);
  await surface.press("0");
  expect(await shown(app)).toEqual(whole);
});

test("a drag zooms, and the wheel only with Ctrl", async ({ app, page }) => {
  const whole = await shown(app);
  const [from, to] = [await point(page.locator(".surface"), 0.25), await point(page.locator(".surface"), 0.5)];
  await page.mouse.move(from.x, from.y);
  await expect(page.locator(".readout")).toContainText(/active, .* eligible, .* issued/);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
  await page.mouse.up();
  const quarter = await shown(app);
  expect(quarter.start / whole.length).toBeCloseTo(0.25);
  expect(quarter.length / whole.length).toBeCloseTo(0.25);
  await page.mouse.wheel(0, -100);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await expect.poll(async () => quarter.length / (await shown(app)).length).toBeCloseTo(1.2, 1);
});

test("two fingers zoom", async ({ app, page, context }) => {
  const whole = await shown(app);
  const browser = await context.newCDPSession(page);
  const steps = [["touchStart", 0.45, 0.55], ["touchMove", 0.4, 0.6], ["touchMove", 0.3, 0.7], ["touchEnd"]] as const;
  for (const [type, ...shares] of steps) {
    const touchPoints = await Promise.all(shares.map((share) => point(page.locator(".surface"), share)));
    await browser.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await expect.poll(async () => (await shown(app)).length / whole.length).toBeCloseTo(0.25, 1);
});

test("a baseline zooms to single cycles too", async ({ open, page }) => {
  const column = async (settings: Record<string, string>, number: number) => {
    await page.goto("about:blank");
    await open(link({ example: "hiding-latency", cycles: "500-532", ...settings }));
    await expect(page.getByText("Each step is one cycle.")).toBeVisible();
    await page.getByText("As a table").first().click();
    return page.locator(`details tbody tr > :nth-child(${number})`);
  };
  const alone = await (await column({}, 3)).allTextContents();
  expect(new Set(alone).size).toBeGreaterThan(1);
  await expect(await column({ block: "64", baseline: "gpu=textbook" }, 5)).toHaveText(alone);
});
