// Measures the built site: `npm run build && npm run bench:page`. It prints figures, and sets no limits.
import { readdirSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { command } from "../command.ts";
import { link, ROOT, serving } from "../support.ts";
import { courseCases, edit, ms, quantile, test } from "./probe.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const TRIES = 3;

test.describe.configure({ timeout: 0 });

/** Other programs only ever slow a try down. */
async function best(measure: () => Promise<number>, tries = TRIES): Promise<number> {
  let least = Number.POSITIVE_INFINITY;
  for (let count = 0; count < tries; count++) least = Math.min(least, await measure());
  return least;
}

test("download, and first chart at 10 Mbit/s", async ({ page, context }) => {
  const names = readdirSync(`${ROOT}dist`).filter((name) => name !== "warpscope.html");
  const files = new Map(names.map((name) => [name, gzipSync(readFileSync(`${ROOT}dist/${name}`), { level: 9 })]));
  const sent: Record<string, number> = {};
  const listener: RequestListener = (request, reply) => {
    const name = request.url?.slice(1) || "index.html";
    const type = TYPES[extname(name)] ?? "image/svg+xml";
    sent[name] = (files.get(name)?.length ?? 0) / 1000;
    reply.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(files.get(name));
  };
  const browser = await context.newCDPSession(page);
  await browser.send("Network.enable");
  const conditions = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: -1 };
  await browser.send("Network.emulateNetworkConditions", conditions);
  const time = await best(async () => {
    let painted = 0;
    // Each new origin has an empty cache.
    await serving(listener, async (origin) => {
      await page.goto(origin, { waitUntil: "commit" });
      painted = await page.evaluate(() => probe.painted("Report"));
    });
    return painted;
  }, 5);
  console.table(sent);
  console.log(
    `Download: ${Math.round(Object.values(sent).reduce((sum, size) => sum + size))} KB. First chart: ${ms(time)}`,
  );
});

test("from an edit to the painted chart", async ({ open, app, page, processorTime }) => {
  const rows: { name: string; wall: number; processor: number }[] = [];
  for (const { name, fragment } of courseCases()) {
    await open(fragment);
    await app.editor.press("ControlOrMeta+End");
    const processor: number[] = [];
    const wall = await best(async () => {
      const [before, { painted }] = [await processorTime(), await edit(page)];
      processor.push((await processorTime()) - before);
      return painted;
    }, 2);
    rows.push({ name, wall, processor: Math.min(...processor) });
  }
  for (const clock of ["wall", "processor"] as const) {
    const of = (large: boolean) => rows.filter(({ name }) => name.includes("large") === large).map((row) => row[clock]);
    const [median, most, large] = [quantile(of(false), 0.5), quantile(of(false), 0.95), quantile(of(true), 1)].map(ms);
    const slowest = rows.toSorted((a, b) => b[clock] - a[clock]).slice(0, 5);
    console.log(
      `${rows.length} launches, ${clock} time: median ${median}, 95% ${most}; the large ones at most ${large}`,
    );
    console.log(`  slowest: ${slowest.map((row) => `${row.name} ${ms(row[clock])}`).join(", ")}`);
  }
});

test("compiling", async ({ open, app, page }) => {
  const times: number[] = [];
  for (const file of readdirSync(`${ROOT}crates/examples/scenarios`)) {
    await open(link({ example: file.replace(".toml", "") }));
    // A launch that is refused ends right after the compiler.
    await app.field("Block").fill("2048");
    await page.locator("[data-state=stale]").waitFor();
    await app.editor.press("ControlOrMeta+End");
    times.push(await best(async () => (await edit(page, "Failed")).replied, 5));
  }
  console.log(`Compiling an example: median ${ms(quantile(times, 0.5))}, at most ${ms(quantile(times, 1))}`);
});

test("exact runs against native ones", async ({ open, app, page }) => {
  const warpscope = command(process.env.WARPSCOPE_PROFILE === "quick" ? "quick" : "release");
  const rows: Record<string, { browser: number; native: number; bareLoop: number }> = {};
  for (const { name, fragment } of courseCases()) {
    const kernel = name.split("/")[0] ?? "";
    if (rows[kernel]) continue;
    const executed = JSON.parse(warpscope("run", `https://example.org/${fragment}`, "--format", "json")).metrics[
      "smsp__inst_executed.sum"
    ];
    if (executed < 1e6 || executed > 5e6) continue;
    await open(`${fragment}&exact=1`);
    await app.editor.press("ControlOrMeta+End");
    const browser = executed / (await best(async () => (await edit(page)).replied, 2)) / 1000;
    const native = JSON.parse(warpscope("bench", page.url(), "--repeat", "2", "--format", "json"));
    rows[kernel] = { browser, native: native.mean_exact_rate, bareLoop: native.bare_loop_rate };
  }
  const all = Object.values(rows);
  const mean = (key: keyof (typeof all)[0]) =>
    Math.exp(all.reduce((sum, row) => sum + Math.log(row[key]), 0) / all.length);
  console.table(rows);
  const [browser, native, bare] = [mean("browser"), mean("native"), mean("bareLoop")];
  console.log(`${browser.toFixed(1)} million warp instructions a second: ${(browser / native).toFixed(2)} of native,`);
  console.log(`and ${(browser / bare).toFixed(3)} of the native bare loop`);
});

test("a sweep of 32 points", async ({ open, app, page, processorTime }) => {
  for (const example of ["saxpy", "matmul", "reduction"]) {
    const [firsts, vary] = [
      [] as number[],
      "vary=set:dram_latency=100,200,300,400,500,600,700,800&vary=gpu=v100,t4,a100,h100",
    ];
    const processor: number[] = [];
    const time = await best(async () => {
      await page.goto("about:blank");
      await open(`#example=${example}&${vary}`);
      const timing = page.evaluate(async () => {
        const first = await probe.painted("Point");
        while (!document.querySelector("[data-points='32']")) await new Promise(requestAnimationFrame);
        return [first, performance.now()].map((time) => time - (probe.at.Sweep ?? 0));
      });
      const before = await processorTime();
      await app.tab("Sweep").click();
      const [first = 0, all = 0] = await timing;
      firsts.push(first);
      processor.push((await processorTime()) - before);
      return all;
    }, 2);
    console.log(
      `Sweep of ${example}: first point ${ms(quantile(firsts, 0))}, all ${ms(time)} (${ms(quantile(processor, 0))} of processor time)`,
    );
  }
});

test("the timeline", async ({ open, app, page, context }) => {
  // The page's own processor time, unlike its frame rate, does not depend on what else the machine does.
  const browser = await context.newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await browser.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  for (const [example, cycles, scheduler] of [
    ["saxpy", "1000-1064", "0"],
    ["saxpy", "1000-3000", "sum"],
    ["matmul", "1000-1700", "0"],
    ["matmul", "1000-1700", "sum"],
  ] as const) {
    await open(link({ example, cycles, scheduler, tab: "timeline" }));
    await app.settled();
    const before = await busy();
    const frame = await best(() =>
      page.getByRole("application", { name: "Warps" }).evaluate(async (rows) => {
        const start = await new Promise(requestAnimationFrame);
        for (let frame = 0; frame < 60; frame++) {
          rows.dispatchEvent(new WheelEvent("wheel", { deltaX: frame < 30 ? 12 : -12 }));
          await new Promise(requestAnimationFrame);
        }
        return (performance.now() - start) / 60;
      }),
    );
    const whose = scheduler === "sum" ? "all schedulers" : "one scheduler";
    console.log(
      `Panning ${example}, cycles ${cycles}, ${whose}: ${Math.round(1000 / frame)} frames a second, ${ms(((await busy()) - before) / 60 / TRIES)} of work each`,
    );
  }
  const [cursor, times] = [page.getByRole("spinbutton", { name: "Cycle" }), [] as number[]];
  const last = Number(await cursor.getAttribute("max"));
  for (let part = 9; part > 0; part--) {
    const time = cursor.evaluate(
      async (input: HTMLInputElement, cycle) => {
        const start = performance.now();
        input.value = String(cycle);
        input.dispatchEvent(new Event("change", { bubbles: true }));
        do await new Promise(requestAnimationFrame);
        while (document.querySelector("[aria-busy=true]"));
        return performance.now() - start;
      },
      Math.round((last * part) / 10),
    );
    times.push(await time);
  }
  console.log(`Going to a cycle of matmul: median ${ms(quantile(times, 0.5))}, at most ${ms(quantile(times, 1))}`);
});

test("memory over 500 edits", async ({ open, app, page, context }) => {
  const browser = await context.newCDPSession(page);
  const megabytes = async () => {
    await browser.send("HeapProfiler.collectGarbage");
    const worker = await page
      .workers()[0]
      ?.evaluate<number>("wasm_bindgen().then((it) => it.memory.buffer.byteLength)");
    const views = await page.evaluate(() => probe.memory?.buffer.byteLength);
    const [{ usedSize }, { nodes }] = [
      await browser.send("Runtime.getHeapUsage"),
      await browser.send("Memory.getDOMCounters"),
    ];
    const round = (bytes = Number.NaN) => Math.round(bytes / 1e5) / 10;
    return { "worker, MB": round(worker), "views, MB": round(views), "JavaScript, MB": round(usedSize), nodes };
  };
  await open(link({ example: "saxpy" }));
  await app.editor.press("ControlOrMeta+End");
  const rows: Record<string, object> = {};
  for (let count = 1; count <= 500; count++) {
    await edit(page);
    if ([50, 250, 500].includes(count)) rows[`after ${count} edits`] = await megabytes();
  }
  for (const { fragment } of courseCases().filter(({ name }) => name.includes("large"))) await open(fragment);
  console.table({ ...rows, "after the large launches": await megabytes() });
});
