import { expect, KERNEL, link, saved, test } from "./support.ts";

test("throughput against occupancy, a curve for each ILP, is two clicks away", async ({ open, app, page }) => {
  await open(link({ example: "hiding-latency" }));
  await app.tab("Sweep").click();
  await app.button(/^Throughput against occupancy/).click();
  await expect(page.locator(".legend li")).toHaveText([1, 2, 4, 8].map((chains) => `CHAINS = ${chains}`));
  await app.settled();
  const csv = (await saved(page, await app.format("Points", "CSV"))).toString().trim().split("\n").slice(1);
  const [one, , , four] = csv.map((line) => JSON.parse(`[${line}]`).map(Number));
  expect([one[0], four[0]]).toEqual([1, 4]);
  expect(one[1], "one warp with one chain waits three cycles in four").toBeLessThan(0.3);
  expect(Math.min(one[3], four[1]), "four chains hide that, as do four warps").toBeGreaterThan(0.75);
  const svg = await saved(page, await app.format("sweep", "SVG"));
  expect(svg.toString()).toContain("hypothetical");
  await page.locator(".dots span").last().click();
  await expect(app.status).toContainText("hypothetical");
});

test("a sweep says what fails and when the work differs, and a link keeps it", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, grid: "16", block: "256", tab: "sweep" }));
  await app.picker("Vary").selectOption("block");
  await app.field("Values").fill("64,256,2048");
  await expect(page.getByText("1 of 3 points do not run")).toBeVisible();
  await app.button("Keep 4,096 threads").click();
  await expect(page.getByText("different amounts of work")).toBeHidden();
  await app.picker("Plot").selectOption({ label: "Grid Size" });
  await expect(page).toHaveURL(/vary=block.*metric=launch__grid_size/);
  await page.reload();
  await expect(page.locator(".result tbody td")).toHaveText(["64", "16", "Does not run"]);
  await app.field("Values").fill("many");
  await expect(page.getByText("block cannot be many")).toBeVisible();
  await app.button("64").click();
  await expect(app.field("Block")).toHaveValue("64");
});
