// Exact runs.
import { command } from "../command.ts";
import { link } from "../support.ts";
import { courseCases, idsIn } from "./cases.ts";
import { edit, lastRun, listening, ms, spread, test } from "./probe.ts";

/** Warp instructions: enough to outweigh compiling, and few enough to try each kernel. */
const [LEAST, MOST] = [3e5, 3e6];

test("exact runs against native ones", async ({ open, app, page }) => {
  const warpscope = command(process.env.WARPSCOPE_PROFILE === "quick" ? "quick" : "release");
  const json = (...words: string[]) => JSON.parse(warpscope(...words, "--format", "json"));
  const rows: Record<string, { browser: number; native: number; bareLoop: number }> = {};
  const kernels = new Set<string>();
  for (const { name, fragment } of courseCases()) {
    const [kernel = "", url] = [name.split("/")[0], `https://example.org/${fragment}`];
    const executed = kernels.has(kernel) ? 0 : json("run", url).metrics["smsp__inst_executed.sum"];
    if (executed < LEAST || executed > MOST) continue;
    kernels.add(kernel);
    await open(`${fragment}&exact=1`);
    await app.editor.press("ControlOrMeta+End");
    const time = Math.min(await lastRun(page), (await edit(page)).replied);
    const { scenarios, bare_loop_rate } = json("bench", url, "--repeat", "2");
    // Both times include compiling.
    const native = executed / scenarios[0].exact_rate / 1000 + scenarios[0].compile_ms;
    const rate = (time: number) => Math.round(executed / time / 10) / 100;
    rows[name] = { browser: rate(time), native: rate(native), bareLoop: Math.round(bare_loop_rate) };
  }
  const all = Object.values(rows);
  const mean = (key: keyof (typeof all)[0]) =>
    Math.exp(all.reduce((sum, row) => sum + Math.log(row[key]), 0) / all.length);
  console.table(rows);
  const [browser, native, bare] = [mean("browser"), mean("native"), mean("bareLoop")];
  console.log(`${all.length} kernels, geometric mean: ${browser.toFixed(1)} million warp instructions a second,`);
  console.log(`${(browser / native).toFixed(2)} of native and ${(browser / bare).toFixed(3)} of the native bare loop`);
});

test("exact runs of the lessons", async ({ open, app, page }) => {
  const times = new Map<string, number>();
  for (const lesson of idsIn("crates/lessons/lessons")) {
    // The lesson's own figures are worked out meanwhile, as they are for a student.
    const report = times.size > 0 ? page.evaluate(() => probe.next("Report")) : undefined;
    await listening(page);
    await open(link({ lesson, stage: "explanation", predicted: "0", exact: "1" }));
    await report;
    await app.done();
    times.set(lesson, await lastRun(page));
    for (const chip of (await page.locator(".tries button").all()).slice(1)) {
      await chip.click();
      await app.done();
      times.set(`${lesson}, ${await chip.innerText()}`, await lastRun(page));
    }
  }
  const slowest = [...times].toSorted(([, a], [, b]) => b - a).slice(0, 5);
  console.log(`${times.size} runs of lessons and their changes to try: ${spread([...times.values()])}`);
  console.log(`  slowest: ${slowest.map(([name, time]) => `${name} ${ms(time)}`).join("; ")}`);
});
