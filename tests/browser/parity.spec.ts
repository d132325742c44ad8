// The same scenario gives the same report natively and in WebAssembly, to the last bit of every number.
import { command } from "./command.ts";
import { expect, link, listing, saved, test } from "./support.ts";

const SCENARIOS: Record<string, Record<string, string>> = {
  "a sampled launch": { example: "saxpy" },
  "an exact launch with a warm cache": { example: "saxpy", exact: "1", set: "cache=warm", gpu: "t4" },
  "a debug build": { example: "add-loop" },
  "dual issue": { example: "dual-issue" },
  "pinned memory on Kepler": { example: "active-cycles" },
  "barriers and shared memory": { example: "reduction" },
  divergence: { example: "divergence", gpu: "rtx4090" },
  "a listing with special functions": { source: listing("black_scholes"), grid: "300" },
};

test("the page and the command give the same reports and charts", async ({ open, app, page }) => {
  test.setTimeout(900_000);
  const warpscope = command("quick");
  for (const [name, settings] of Object.entries(SCENARIOS)) {
    await open(link({ ...settings, tab: "report" }));
    const inBrowser = JSON.parse((await saved(page, await app.format("report", "JSON"))).toString());
    // Only the command sums the buffers up.
    const { buffers: _, ...native } = JSON.parse(warpscope("run", page.url(), "--format", "json"));
    expect(inBrowser, name).toStrictEqual(native);
  }
  await app.tab("Scheduler").click();
  const svg = await saved(page, await app.format("eligible warps", "SVG"));
  expect(svg.toString().trim()).toBe(warpscope("run", page.url(), "--chart", "eligible-warps").trim());
});
