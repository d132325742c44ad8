import type { Page } from "@playwright/test";
import { expect, KERNEL, link, saved, test } from "./support.ts";

const TWO_WARPS = { source: KERNEL, gpu: "textbook", grid: "1", block: "64", tab: "timeline" };

const sentence = (page: Page) => page.locator(".sentence");
const rows = (page: Page) => page.getByRole("application", { name: "Warps" });
const picture = (page: Page) => page.getByRole("img", { name: /^Timeline of/ });
const cycle = (page: Page) => page.getByRole("spinbutton", { name: "Cycle" });

test("a wait names its load, and leads to its issue, its instruction and the card", async ({ open, app, page }) => {
  await open(link(TWO_WARPS));
  await expect(sentence(page)).toHaveText(
    /^Warp 0 cannot issue F\w+ \(line 3\): it needs R\d+ from LDG \(line 3\), issued at cycle \d+, which missed L2 and returns at cycle \d+\.$/,
  );
  await expect(page.getByText("2 loads in flight")).toBeVisible();
  await app.button("LDG (line 3)").click();
  await expect(page.locator(".listing .picked")).toContainText("LDG");
  await app.button("dram_latency: 400 cycles").click();
  await expect(page.locator(".figures .chosen")).toContainText("dram_latency");
  await app.tab("Timeline").click();
  await app
    .button(/^cycle/)
    .first()
    .click();
  await expect(sentence(page)).toHaveText(/^Warp 0 issues LDG \(line 3\)/);
  await expect(page.locator(".listing .next")).toContainText("LDG");
});

test("keys, buttons and the mouse move the cursor, and a link keeps it", async ({ open, app, page }) => {
  await open(link(TWO_WARPS));
  await rows(page).press("Home");
  await rows(page).press("ArrowDown");
  await expect(sentence(page)).toHaveText(/^Warp 1 could issue .* but its scheduler picks warp 0, which /);
  await rows(page).press("ArrowRight");
  await app.button("Next cycle").click();
  await app.button("Next cycle").click();
  await app.button("Previous cycle").click();
  await expect(page.getByRole("heading", { name: "The SM in cycle 2" })).toBeVisible();
  await app.button("Single cycles").click();
  const { width, height } = (await rows(page).boundingBox()) ?? { width: 0, height: 0 };
  await rows(page).click({ position: { x: (width * 5.5) / 16, y: height / 2 } });
  await expect(page).toHaveURL(/cycles=0-16&cycle=5&slot=0/);
  await app.settled();
  const before = await sentence(page).innerText();
  await page.reload();
  await expect(sentence(page)).toHaveText(before);
});

test("an edit keeps the place, and the sentence never goes blank", async ({ open, app, page }) => {
  await open(link({ ...TWO_WARPS, cycles: "100-120", cycle: "110" }));
  const before = await sentence(page).elementHandle();
  await app.picker("GPU").selectOption("v100");
  await expect(app.status).toContainText("V100");
  await app.settled();
  await expect(picture(page)).toHaveAccessibleName(/in cycles 100 to 119/);
  expect(await before?.evaluate((element) => element.isConnected)).toBe(true);
});

test("a drag pans the rows", async ({ open, page }) => {
  await open(link({ ...TWO_WARPS, cycles: "100-120" }));
  await rows(page).hover();
  const { x, y, width, height } = (await rows(page).boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.down();
  await page.mouse.move(x + width * 0.24, y + height / 2, { steps: 7 });
  await page.mouse.up();
  await expect(picture(page)).toHaveAccessibleName(/in cycles 105 to 124/);
});

test("it plays, pauses, and stops at the end", async ({ open, app, page }) => {
  await open(link({ ...TWO_WARPS, cycle: "0" }));
  await app.button("Play").click();
  await expect(cycle(page)).not.toHaveValue("0");
  await app.button("Pause").click();
  await app.picker("Cycles played").selectOption("1024");
  await app.button("Play").click();
  await expect(cycle(page)).toHaveValue((await cycle(page).getAttribute("max")) ?? "");
  await expect(app.button("Play")).toBeVisible();
});

test("a pair shows as one, and the rows save as a picture and a table", async ({ open, app, page }) => {
  await open(link({ example: "dual-issue", tab: "timeline" }));
  await app.button("Single cycles").click();
  await app.settled();
  const svg = (await saved(page, await app.format("timeline", "SVG"))).toString();
  expect(svg).toMatch(/What each warp does[\s\S]*Warp slots of scheduler 0[\s\S]*FADD/);
  await expect(async () => {
    await app.button("Next cycle").click();
    await app.settled();
    await page.locator(".slots .selected").first().click({ timeout: 500 });
    expect(await sentence(page).innerText()).toContain("as a pair");
  }).toPass({ intervals: [0] });
  await page.getByText("As a table").click();
  const lines = (await saved(page, await app.format("Timeline table", "CSV"))).toString().trim().split("\n").slice(1);
  const cycles = lines.map((line) => (JSON.parse(`[${line}]`) as string[]).slice(2).reduce((sum, n) => sum + +n, 0));
  expect(Math.max(...cycles)).toBe(10);
});

test("the GPU shows its waves, and any SM of an exact run opens", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, grid: "10", block: "1024", set: "sms=4", exact: "1", tab: "gpu" }));
  await expect(page.locator(".lead")).toHaveText(/holds 8 at once, so they run in 1 full wave and a tail of 2 blocks/);
  await page.getByText("As a table").click();
  await app.button("SM 3").click();
  await expect(app.picker("SM")).toHaveValue("3");
  await cycle(page).fill("400");
  await cycle(page).press("Enter");
  await expect(sentence(page)).toHaveText(/^Warp \d+ of block [37] /);
  await expect(page.locator(".sums")).toContainText("16 + 16 + 16 + 16 = 64 active");
});
