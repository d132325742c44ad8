// The first download has no reader of listings, so a fuller worker takes over at the first one.
import { pathToFileURL } from "node:url";
import { expect, KERNEL, link, listing, ROOT, test } from "./support.ts";

test("the reader is fetched at the first listing, and then serves sweeps and kernels too", async ({
  open,
  app,
  page,
}) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await open(link({ source: KERNEL, grid: "16", block: "256" }));
  expect(fetched.join()).not.toContain("tutor");
  await open(link({ source: listing("saxpy"), block: "64", tab: "sweep", vary: "grid=1,2,3,4,5,6,7,8" }));
  await expect(page.locator("[data-points='8']")).toBeAttached();
  await expect(page.getByText("points do not run")).toBeHidden();
  expect(fetched.join()).toContain("tutor");
  await open(link({ source: KERNEL, gpu: "v100" }));
  await expect(app.status).toContainText("V100");
});

test("a reader that does not load is named, and kernels go on working", async ({ open, app, page, site }) => {
  await page.route(/tutor/, (route) => route.fulfill({ status: 404 }));
  await page.goto(site + link({ source: listing("saxpy") }));
  await expect(app.problems).toContainText("did not load");
  await open(link({ source: KERNEL, gpu: "v100" }));
  await expect(app.status).toContainText("V100");
});

test("the single file runs a listing", async ({ app, page }) => {
  await page.goto(pathToFileURL(`${ROOT}dist/warpscope.html`).href + link({ source: listing("saxpy") }));
  await app.done();
});
