import { expect, KERNEL, link, saved, test } from "./support.ts";

const number = async (cell: { innerText(): Promise<string> }) => Number((await cell.innerText()).replaceAll(",", ""));

test("it opens on an example with a verdict, the table and the chart", async ({ open, app, page }) => {
  await open();
  await expect(app.verdict).toHaveText(/^[\d.]+ µs, bound by /);
  const labels = ["Issued Warp Per Scheduler", "Eligible Warps Per Scheduler", "Active Warps Per Scheduler"];
  const values = await Promise.all(labels.map((label) => number(app.metric(label))));
  expect(values).toEqual(values.toSorted((a, b) => a - b));
  expect(values[0]).toBeGreaterThan(0);
  await expect(
    page.getByText(
      /^Per SM, with its 4 schedulers: IPC [\d.]+ of a peak of 4, with [\d.]+ active and [\d.]+ eligible warps/,
    ),
  ).toBeVisible();
  await expect(app.chart.locator("polygon")).toHaveCount(3);
  await expect(page.locator(".heat").last()).toBeVisible();
  await expect(page.getByText("This is a simulation.")).toBeAttached();
});

test("typing runs the kernel again", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, tab: "report" }));
  const before = await number(app.metric("Executed Instructions"));
  await app.editor.getByText("*=").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" if (i < n) x[i] = sqrtf(x[i]);");
  await app.done();
  expect(await number(app.metric("Executed Instructions"))).toBeGreaterThan(before);
});

test("the GPU, the launch and the build change the result", async ({ open, app, page }) => {
  await open(link({ example: "saxpy", tab: "report" }));
  await app.picker("GPU").selectOption("t4");
  await expect(app.metric("# SMs")).toHaveText("40");
  await app.field("Block").fill("128");
  await expect(app.metric("Block Size")).toHaveText("128");
  await expect(app.field("Grid"), "a computed grid follows the block").toHaveValue("8192");
  await app.button("Halve the grid").click();
  await expect(app.metric("Grid Size")).toHaveText("4,096");
  await app.button("Debug").click();
  await expect(page.getByText("This is a debug build.")).toBeVisible();
});

test("a new block size offers to keep the number of threads", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, grid: "64", block: "256" }));
  await app.field("Block").fill("64");
  await expect(page.getByText("now has 4,096 threads, not 16,384")).toBeVisible();
  await app.button("Keep 16,384 threads").click();
  await expect(app.field("Grid")).toHaveValue("256");
  await app.button("Double the block").click();
  await expect(app.field("Grid")).toHaveValue("128");
});

test("a guess is marked until the user replaces it", async ({ open, app }) => {
  await open(link({ source: KERNEL, grid: "64", block: "256", tab: "report" }));
  const [n, executed] = [app.field("Value of n"), app.metric("Executed Instructions")];
  await expect(n).toHaveAccessibleDescription("A guess");
  const before = await number(executed);
  await n.fill("32");
  await app.done();
  await expect(n).toHaveAccessibleDescription("");
  expect(await number(executed)).toBeLessThan(before);
  await app.button("Reset n").click();
  await expect(executed).toHaveText(before.toLocaleString("en"));
});

test("several kernels get a picker, and printed text a tab", async ({ open, app, page }) => {
  const source = `${KERNEL}__global__ void hello() { printf("<b>%d</b>\\n", threadIdx.x); }`;
  await open(link({ source, grid: "1", block: "2" }));
  await app.picker("Kernel").selectOption("hello");
  await app.tab("Output").click();
  await expect(page.locator(".printed")).toHaveText("<b>0</b>\n<b>1</b>\n");
});

test("every example runs", async ({ open, app, page }) => {
  await open();
  const ids = await app
    .picker("Example")
    .locator("optgroup:not([label=More]) option")
    .evaluateAll((all) => all.map((option) => option.getAttribute("value")));
  expect(ids.length).toBeGreaterThan(5);
  for (const id of ids) {
    await app.picker("Example").selectOption(id);
    await expect(page).toHaveURL(new RegExp(`example=${id}`));
    await app.done();
  }
});

test("a suggested change is compared with the example as written", async ({ open, app, page }) => {
  await open("#example=one-scheduler");
  await expect(page.getByText("3 of 4 schedulers are empty")).toBeVisible();
  await expect(page.getByRole("row", { name: /^Scheduler \d/ })).toHaveCount(4);
  await app.button("Warps 0 to 3").click();
  await expect(page.locator(".comparison")).toContainText(/× as fast as the baseline's .* Changed: busy\./);
});

test("a changed card is hypothetical, and is compared with a pinned baseline", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, tab: "what-if" }));
  await app.button("Pin baseline").click();
  await app.field("dram_latency").fill("3000");
  await expect(app.status).toContainText("hypothetical H100");
  await expect(page.locator(".comparison")).toContainText(/(as long as|longer than) the baseline's/);
  await app.tab("Stalls").click();
  const button = await app.format("warp states", "CSV");
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  expect(download.suggestedFilename()).toBe("warp-states-hypothetical.csv");
  await app.tab("What if").click();
  await app.button("Restore the real card").click();
  await expect(page.locator(".comparison")).toContainText("This run is the baseline.");
});

test("the occupancy calculator names its limit and leaves the run alone", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, block: "128", tab: "occupancy" }));
  await page.getByRole("spinbutton", { name: "Registers per thread" }).fill("41");
  await expect(page.getByText("40 of 64 warps in 10 blocks, limited by registers")).toBeVisible();
  await expect(page.getByText(/the top is 62.5%, in blocks of .* and 640 threads/)).toBeVisible();
  await app.button("Back to this launch").click();
  await expect(page.getByText("64 of 64 warps in 16 blocks")).toBeVisible();
});

test("instructions and source lines lead to each other", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, below: "instructions" }));
  await app.editor.getByText("*=").click();
  await expect(page.locator(".listing .chosen").filter({ hasText: "LDG" })).toHaveCount(1);
  await page.locator(".listing").getByRole("button", { name: "Line 2" }).first().click();
  await expect(page.locator(".cm-activeLine")).toContainText("int i =");
  await page.locator(".listing tr", { hasText: "STG" }).getByRole("button").first().press("Tab");
  await expect(page.getByRole("tooltip")).toContainText(/Stores to global memory.*stall \d+: The warp may issue/);
  await expect(page.locator('.cm-line[data-line="3"]')).toHaveCSS("--lit", "1");
});

test("the report reads as the profilers' text", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, tab: "report" }));
  await app.button("Nsight Compute text").click();
  await expect(page.locator(".printed")).toContainText("Section: Scheduler Statistics");
  await app.button("nvprof text").click();
  await expect(page.locator(".printed")).toContainText("eligible_warps_per_cycle");
});

test("a metric explains itself on hover and on focus", async ({ open, app, page }) => {
  await open(link({ source: KERNEL }));
  const tooltip = page.getByRole("tooltip");
  await app.button("No Eligible").hover();
  await expect(tooltip).toContainText("smsp__issue_inst0");
  await page.keyboard.press("Escape");
  await expect(tooltip).toBeHidden();
  await app.button("Active Warps Per Scheduler").focus();
  await expect(app.button("Active Warps Per Scheduler")).toHaveAccessibleDescription(/stalled or not/);
});

test("a chart saves as SVG and PNG", async ({ open, app, page }) => {
  await open(link({ source: KERNEL }));
  const svg = await saved(page, await app.format("eligible warps", "SVG"));
  expect(svg.toString()).toMatch(/^<svg[\s\S]*scale on the H100[\s\S]*<polygon/);
  const png = await saved(page, await app.format("eligible warps", "PNG"));
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 1920, 1080]);
});

test("the instructions save as a table, from a menu that the keyboard can leave", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, below: "instructions" }));
  const text = String(await saved(page, await app.format("instructions", "Text")));
  expect(text).toMatch(/^Line +Instruction +Control +Runs[\s\S]*^ +3 LDG.* result /m);
  await page.keyboard.press("Enter");
  await expect(app.button("CSV")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("CSV")).toBeHidden();
});

test("the editor turns to the kernel that is chosen", async ({ open, app }) => {
  await open("#example=reduction");
  await app.button("Shuffles").click();
  await expect(app.editor.locator(".cm-line", { hasText: "void shuffled" })).toBeInViewport();
});
