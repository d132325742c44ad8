import { expect, link, saved, test } from "./support.ts";

const source = `__global__ void gather(const float *x, float *y) {
  __shared__ float tile[32][32];
  tile[threadIdx.x][0] = x[2 * threadIdx.x];
  __syncwarp();
  y[threadIdx.x] = tile[0][threadIdx.x & 0] + threadIdx.x;
}
`;
const ONE_WARP = { source, grid: "1", block: "32", arg: "x[64]=i+0.5" };

test("an access shows its sectors or banks", async ({ open, app, page }) => {
  await open(link({ ...ONE_WARP, tab: "memory" }));
  await expect(page.locator(".access"), "the worst leads").toContainText(
    "32 passes through the banks, where 1 would do",
  );
  await app.button(/^LDG/).click();
  await expect(page.locator(".access")).toContainText(/LDG of x.*8 sectors, where 4 would do.* only 50%/);
  await page.getByText("As a table").click();
  await expect(page.locator("details tbody tr").last()).toHaveText(/^31x\[62\]0x\w+7$/);
  const text = (await saved(page, await app.format("Traffic at each level", "Text"))).toString();
  expect(text).toMatch(/^Level +Traffic +Rate +Hits +Of its peak\n[- ]+\nL1 and shared/m);
});

test("the buffers can be read after the launch", async ({ open, app, page }) => {
  await open(link({ ...ONE_WARP, below: "output" }));
  const cells = page.locator(".output tbody tr").first().locator("td");
  await expect(cells).toHaveText(["0.5", "1.5", "2.5", "3.5"]);
  await app.picker("Buffer").selectOption("x");
  await page.getByRole("spinbutton", { name: "from" }).fill("62");
  await page.keyboard.press("Enter");
  await expect(cells).toHaveText(["62.5", "63.5"]);
});
