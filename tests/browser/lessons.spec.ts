import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { App, drop, expect, expectAccessible, KERNEL, link, ROOT, saved, test } from "./support.ts";

const EXERCISE = readFileSync(`${ROOT}tests/browser/exercise.md`, "utf8");

const copy = (value: string) => `__global__ void copy(int n, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = ${value};
}`;

const checks = (app: App) => app.root.getByRole("status", { name: "Checks" });

async function predict(app: App, choice: string | RegExp): Promise<void> {
  await app.root.getByRole("radio", { name: choice }).check();
  await app.button("Commit and run").click();
}

test("a built-in lesson, by keyboard: predict, read, solve, go on", async ({ open, app, page }) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await open(link({ source: KERNEL }));
  await app.button("Lessons").press("Enter");
  await expectAccessible(page, "the list of lessons");
  expect(fetched.join(), "lessons are no part of the first download").not.toContain("tutor");
  await app.button("1 One warp").press("Enter");

  await page.getByRole("radio").first().press("Space");
  await expect(app.verdict).toHaveCount(0);
  await expect(app.field("Block")).toBeDisabled();
  await expectAccessible(page, "a prediction");
  await app.button("Commit and run").press("Enter");
  const explanation = page.getByRole("group", { name: "Explanation" });
  await expect(explanation).toBeFocused();
  await page.reload();
  await expect(explanation).toContainText(/Not as you predicted.*executes \d+ instructions/);
  await app.done();
  await expectAccessible(page, "an explanation");

  await app.picker("GPU").selectOption("h100");
  await app.button("On to the task").press("Enter");
  await expect(app.picker("GPU"), "what the task forbids is taken back").toHaveValue("textbook");
  await expect(app.picker("GPU")).toBeDisabled();
  await expect(checks(app)).toContainText("Not yet.");
  await page.getByText("Solution", { exact: true }).press("Enter");
  await app.button("Load the solution").press("Enter");
  await expect(checks(app)).toContainText("Solved.");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 320, height: 700 });
  await expectAccessible(page, "a solved task");
  await app.button(/^Next: /).press("Enter");
  await expect(page.getByRole("radiogroup")).toBeVisible();
  await app.button("Lessons").press("Enter");
  await expect(app.button("1 One warp Solved")).toBeVisible();
});

test("a lecturer writes and embeds an exercise, students hand in, and the class is graded", async ({
  open,
  app,
  page,
  host,
  site,
}) => {
  test.slow();
  const beacons: string[] = [];
  page.on("request", (request) => request.url().includes("/beacon") && beacons.push(request.url()));
  page.on("dialog", (dialog) => beacons.push(dialog.message()));
  await open(link({ source: KERNEL }));
  await app.button("Lessons").click();
  await app.button("Write a lesson").click();
  const proof = page.getByRole("status", { name: "Proof" });
  await app.field("Lesson file").fill(EXERCISE.replace("points = 10", "points ="));
  await expect(proof).toContainText(/Not ready.*line 16/);
  await expectAccessible(page, "the writer");
  await app.field("Lesson file").press("ControlOrMeta+a");
  await page.keyboard.insertText(EXERCISE);
  await page.reload();
  await expect(proof).toContainText("Ready: the start fails, and the solution passes.");
  const preview = page.getByRole("group", { name: "Preview" });
  await expect(preview).toContainText(/<script>alert\(1\)<\/script>.*A load touches 32 sectors/s);
  await expect(preview.locator("img, script, a")).toHaveCount(0);
  const teachers = String(await saved(page, app.button("Save")));
  const students = String(await saved(page, app.button("Save for students")));
  await app.button("Try it, then share").click();
  await app.button("Share").click();
  const shared = await app.field("Link").inputValue();
  await app.button("Embed in a course page…").click();
  const snippet = await app.field("Embed code").inputValue();
  const unpack = (text: string) => String(inflateSync(Buffer.from(/z=([\w-]+)/.exec(text)?.[1] ?? "", "base64url")));
  expect(teachers).toBe(EXERCISE);
  for (const given of [students, ...[shared, snippet, page.url()].map(unpack)]) {
    expect(given).toContain("Strided");
    expect(given).not.toMatch(/secret|777/);
  }

  await host(snippet.replace("<iframe", '<iframe sandbox="allow-scripts allow-downloads"'));
  const student = new App(page.frameLocator("iframe"));
  await predict(student, "Thirty-two");
  await student.button("On to the task").click();
  await expect(student.field("Value of n")).toBeDisabled();
  await student.root.getByText("Hand in", { exact: true }).click();
  const files: Record<string, string> = { "exercise.md": teachers, "broken.toml": "version = 1\nsource = '''cut" };
  for (const [name, value, outcome] of [
    ["<b>Bo</b>", "0", /Not yet.*output/],
    ["=Cy", "i", /Solved/],
    ["Ada", "x[i]", /Solved/],
  ] as const) {
    await student.write(copy(value));
    await student.field("Your name").fill(name);
    await student.done();
    await expect(checks(student)).toContainText(outcome);
    files[`${name.replace(/\W/g, "")}.toml`] = String(await saved(page, student.button("Save the hand-in")));
  }
  files["link.txt"] = `My answer: ${await student.field("Hand-in link").inputValue()}.`;

  await page.goto(site + link({ source: KERNEL }));
  await drop(app.editor, files);
  await expect(page.getByText("2 of 5 passed")).toBeVisible();
  const row = (file: string) => page.getByRole("row", { name: new RegExp(`^${file}`) });
  await expect(row("Ada")).toContainText(/Passed\s*10 of 10/);
  await expect(row("bBob")).toContainText(/<b>Bo<\/b>.*y\[1\] is 0.*0 of 10/);
  await expect(row("Cy"), "a guess at the visible input fails on the hidden one").toContainText(/idden.*0 of 10/);
  await expect(row("broken")).toContainText("TOML");
  await expectAccessible(page, "the grader");
  const csv = String(await saved(page, app.button("Save as CSV")));
  expect(csv).toMatch(/^"Ada\.toml","Ada","true","10","10","\d+"/m);
  expect(csv).toContain(`"'=Cy"`);
  await app.button("Ada.toml").click();
  await expect(checks(app)).toContainText("Solved.");
  expect([await app.text(), beacons]).toEqual([copy("x[i]"), []]);
});

test("work on a lesson outlives another lesson and the tab", async ({ app, page, site, context }) => {
  await page.goto(`${site}#lesson=one-warp&stage=task`);
  await app.write(KERNEL);
  await app.picker("Example").selectOption("saxpy");
  await expect(app.editor).toContainText("saxpy");
  await page.goBack();
  await expect.poll(() => app.text()).toBe(KERNEL);
  await page.close();
  const later = await context.newPage();
  await later.goto(`${site}#example=saxpy`);
  await new App(later).button("Lessons").click();
  await new App(later).button("1 One warp").click();
  await expect(later.getByRole("group", { name: "Task" })).toBeVisible();
  expect(await new App(later).text()).toBe(KERNEL);
});

test("a lesson that does not open says why, and changes nothing", async ({ open, app, page, site }) => {
  await open(link({ source: KERNEL }));
  const alert = page.getByRole("alert");
  await page.route(/tutor/, (route) => route.fulfill({ status: 404 }));
  await drop(app.editor, { "exercise.md": EXERCISE });
  await expect(alert).toContainText("the site was updated");
  await page.unroute(/tutor/);
  await drop(app.editor, { "exercise.md": EXERCISE.replace("grid = 16", "grid = 'lots'") });
  await expect(alert).toContainText("exercise.md, line 5");
  await page.goto(`${site}#lesson=nothing`);
  await expect(alert).toContainText("there is no lesson nothing");
  expect(await app.text()).toBe(KERNEL);
});

test("the first visit offers a tour, and the glossary has the metrics' help", async ({ open, app, page }) => {
  await open();
  await app.button("Take the tour").click();
  const tour = page.getByRole("dialog", { name: "Tour" });
  for (let step = 1; step <= 7; step++) {
    await expect(tour).toContainText(`${step} of 7`);
    await expect(page.locator(".toured:not(body)")).toBeInViewport();
    if (step === 5) {
      await expect(page.locator(".toured")).toContainText("Eligible Warps Per Scheduler");
      await expect(tour).toContainText("Warps that could issue");
      await expectAccessible(page, "the tour");
    }
    await page.keyboard.press("Enter");
  }
  await expect(tour).toBeHidden();
  await open();
  await expect(app.button("Take the tour")).toBeHidden();
  await app.button("Glossary and tour").click();
  await app.field("Search the glossary").fill("smsp__warps_eligible");
  await expect(page.getByRole("definition")).toContainText(["Warps that could issue"]);
  await expectAccessible(page, "the glossary");
});
