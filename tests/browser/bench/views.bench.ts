// The views, and all else that follows a result.
import { readdirSync, statSync } from "node:fs";
import { link, listing, ROOT } from "../support.ts";
import { best, listening, ms, spread, test, timed } from "./probe.ts";

test("a sweep of 32 points", async ({ open, app, page }) => {
  const vary = "vary=set:dram_latency=100,200,300,400,500,600,700,800&vary=gpu=v100,t4,a100,h100";
  for (const example of ["saxpy", "matmul", "reduction"]) {
    await page.goto("about:blank");
    await open(`#example=${example}&${vary}`);
    const timing = page.evaluate(async () => {
      await probe.next("Point");
      const ends = [await probe.painted("[data-points='0']"), await probe.painted()];
      return ends.map((end) => end - (probe.at.Act ?? Number.NaN));
    });
    await listening(page);
    await app.tab("Sweep").click();
    const [first, all] = (await timing).map(ms);
    console.log(`Sweep of ${example}: first point ${first}, all ${all}`);
  }
});

test("panning the timeline", async ({ open, app, page, context }) => {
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
      `Panning ${example}, cycles ${cycles}, ${whose}: ${Math.round(1000 / frame)} frames a second, ${ms(((await busy()) - before) / 60 / 3)} of work each`,
    );
  }
});

test("going to a cycle", async ({ open, app, page }) => {
  const cursor = page.getByRole("spinbutton", { name: "Cycle" });
  const goTo = async (share: number, end?: string) => {
    await cursor.fill(String(Math.round(share * Number(await cursor.getAttribute("max")))));
    return timed(page, () => cursor.press("Enter"), end);
  };
  for (const example of ["saxpy", "reduction", "matmul"]) {
    await open(link({ example, tab: "timeline", cycles: "1000-1064", cycle: "1000" }));
    await app.settled();
    const times: number[] = [];
    for (let part = 9; part > 0; part--) times.push(await goTo(part / 10));
    console.log(`Going to a cycle of ${example}: ${spread(times)}`);
  }
  await open(link({ example: "reduction", exact: "1", cycles: "1000-1064", cycle: "1000" }));
  const progress = page.evaluate(() => Promise.race([probe.next("Replaying"), probe.next("Answer")]));
  const time = await timed(page, () => app.tab("Timeline").click());
  const first = (await progress) - (await page.evaluate(() => probe.at.Act ?? Number.NaN));
  console.log(`The timeline of an exact run: ${ms(time)}, with word of its progress after ${ms(first)}`);
  console.log(`Going to its last tenth: ${ms(await goTo(0.9))}`);
});

test("each view, links, listings and exports", async ({ open, app, page, site }) => {
  const folder = `${ROOT}tests/hardware/h100/sass/`;
  const size = (file: string) => statSync(folder + file).size;
  const [longest = ""] = readdirSync(folder).toSorted((a, b) => size(b) - size(a));
  const launches = {
    small: link({ example: "saxpy" }),
    large: link({ example: "matmul" }),
    "long code": link({ example: "add-loop", define: "CHAINS=16", debug: "0", gpu: "h100" }),
    "long listing": link({ source: listing(longest.replace(".sass", "")), grid: "132", block: "128" }),
  };
  const rows: Record<string, Record<string, number>> = {};
  await open(link({ example: "hiding-latency" }));
  for (const [name, fragment] of Object.entries(launches)) {
    const note = async (what: string, act: () => Promise<unknown>, end?: string) => {
      rows[what] = { ...rows[what], [name]: Math.round(await timed(page, act, end)) };
    };
    const save = async (title: string, format: string) => {
      const button = await app.format(title, format);
      await note(`Saving ${title} as ${format}`, () => button.click(), "Saved");
    };
    await note("Opening its link, with the run", () => page.goto(site + fragment));
    for (const format of ["SVG", "PNG"]) await save("eligible warps", format);
    for (const tab of ["Timeline", "Stalls", "Memory", "GPU", "Advice", "Sweep", "What if", "Report", "Occupancy"]) {
      await note(tab, () => app.tab(tab).click());
      if (tab === "Timeline") await save("timeline", "SVG");
      if (tab === "Report") for (const format of ["Text", "JSON"]) await save("report", format);
    }
    await note("Typing in the calculator", () => page.getByRole("spinbutton", { name: /^Registers/ }).fill("85"));
    for (const tab of ["Scheduler", "Output", "Instructions"]) await note(tab, () => app.tab(tab).click());
    await save("instructions", "CSV");
    await note("Share", () => app.button("Share").click());
    await page.keyboard.press("Escape");
  }
  console.table(rows);
});
