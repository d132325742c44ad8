// Default runs, as someone who edits a kernel meets them.
import type { Page } from "@playwright/test";
import { expect, KERNEL, link } from "../support.ts";
import { courseCases, idsIn } from "./cases.ts";
import { best, edit, ms, quantile, spread, test } from "./probe.ts";

const megabytes = (bytes = Number.NaN) => Math.round(bytes / 1e5) / 10;

/** It never shrinks, so this is the most that any run has needed. */
async function workerMemory(page: Page): Promise<number> {
  return megabytes(await page.workers()[0]?.evaluate("wasm_bindgen().then((it) => it.memory.buffer.byteLength)"));
}

test("from an edit to the painted chart", async ({ open, app, page }) => {
  const rows: { name: string; replied: number; painted: number }[] = [];
  for (const { name, fragment } of courseCases()) {
    await open(fragment);
    await app.editor.press("ControlOrMeta+End");
    const [first, second] = [await edit(page), await edit(page)];
    rows.push({ name, ...(first.painted < second.painted ? first : second) });
  }
  const times = (keep: (name: string) => boolean) => rows.filter((row) => keep(row.name)).map((row) => row.painted);
  const isLarge = (name: string) => name.includes("large");
  console.log(
    `${rows.length} launches: median ${ms(
      quantile(
        times(() => true),
        0.5,
      ),
    )}`,
  );
  console.log(
    `  95% without the large ones: ${ms(
      quantile(
        times((name) => !isLarge(name)),
        0.95,
      ),
    )}`,
  );
  console.log(`  the large ones: ${spread(times(isLarge))}`);
  console.log(`  of which from the reply to the painting: ${spread(rows.map((row) => row.painted - row.replied))}`);
  const slowest = rows.toSorted((a, b) => b.painted - a.painted).slice(0, 5);
  console.log(`  slowest: ${slowest.map((row) => `${row.name} ${ms(row.painted)}`).join(", ")}`);
  console.log(`The worker's memory after them all: ${await workerMemory(page)} MB`);
});

test("a grid that grows 10 and 1,000 times", async ({ open, app, page }) => {
  const bodies = {
    streaming: "x[i] *= 2;",
    computing: "float v = i; for (int k = 0; k < 64; k++) v = v * v + 1; x[i] = v;",
    barriers: "__shared__ float s[256]; s[i % 256] = x[i]; __syncthreads(); x[i] = s[255 - i % 256];",
  };
  for (const [name, body] of Object.entries(bodies)) {
    const times: number[] = [];
    for (const grid of [4096, 40_960, 4_096_000]) {
      await open(link({ source: KERNEL.replace("if (i < n) x[i] *= 2;", body), grid: String(grid), block: "256" }));
      await expect(app.status).toContainText("Sampled");
      await app.editor.press("ControlOrMeta+End");
      times.push(await best(async () => (await edit(page)).replied));
    }
    const [first = Number.NaN, ...others] = times;
    console.log(
      `${name}: ${ms(first)}, then ${others.map((time) => (time / first).toFixed(2)).join(" and ")} times that`,
    );
  }
});

test("compiling", async ({ open, app, page }) => {
  const times: number[] = [];
  for (const example of idsIn("crates/examples/scenarios")) {
    await open(link({ example }));
    // A launch that is refused ends right after the compiler.
    await app.field("Block").fill("2048");
    await page.locator("[data-state=stale]").waitFor();
    await app.editor.press("ControlOrMeta+End");
    times.push(await best(async () => (await edit(page, "Failed")).replied, 5));
  }
  console.log(`Compiling an example: ${spread(times)}`);
});

test("typing while the worker is busy", async ({ open, app, page }) => {
  for (const [name, settings] of [
    ["results arrive", { example: "hiding-latency", below: "instructions" }],
    ["exact runs start", { example: "matmul" }],
  ] as const) {
    await open(link(settings));
    if (name === "exact runs start") await app.button("Run exactly").click();
    await app.editor.press("ControlOrMeta+End");
    const delays = await page.evaluateHandle(() => {
      const delays: number[] = [];
      window.onkeydown = async ({ timeStamp }) => delays.push((await probe.painted(":not(*)")) - timeStamp);
      return delays;
    });
    await page.keyboard.type("// a comment, typed with pauses for runs to start", { delay: 80 });
    console.log(`From a key to its painting while ${name}: ${spread(await delays.jsonValue())}`);
  }
});

test("memory over 500 edits", async ({ open, app, page, context }) => {
  const browser = await context.newCDPSession(page);
  await open(link({ example: "saxpy" }));
  await app.editor.press("ControlOrMeta+End");
  const rows: Record<string, object> = {};
  for (let count = 1; count <= 500; count++) {
    await edit(page);
    if (![50, 250, 500].includes(count)) continue;
    await browser.send("HeapProfiler.collectGarbage");
    rows[`after ${count} edits`] = {
      "worker, MB": await workerMemory(page),
      "views, MB": megabytes(await page.evaluate(() => probe.memory?.buffer.byteLength)),
      "JavaScript, MB": megabytes((await browser.send("Runtime.getHeapUsage")).usedSize),
      nodes: (await browser.send("Memory.getDOMCounters")).nodes,
    };
  }
  console.table(rows);
});
