import { expect, KERNEL, link, test } from "./support.ts";

const kernel = (body: string) => `__global__ void scale(int n, float *x) {\n  ${body}\n}\n`;
const LAUNCH = { source: KERNEL, grid: "2", block: "64", arg: "x[128]=1" };

const MISTAKES: [name: string, body: string, message: RegExp][] = [
  ["a syntax error", "x[0] = (1 + ;", /Line 2 expected/],
  ["an unsupported construct", 'asm("trap;");', /Line 2 .*(PTX|asm)/],
  ["an access out of bounds", "x[threadIdx.x + 100] = 1;", /Line 2 .*x/],
  [
    "a barrier that cannot complete",
    "if (threadIdx.x < 16) __syncthreads(); __syncwarp(); x[0] = 2;",
    /Line 2 this barrier cannot complete/,
  ],
  ["an endless loop", "while (n) x[0] += 1;", /Line 2 .*(endless|never ends|loop)/],
];

test("each mistake is named at its line, and nothing is lost", async ({ open, app, page }) => {
  await open(link(LAUNCH));
  const good = await app.verdict.innerText();
  const marks = page.locator(".cm-line").nth(1).locator(".cm-lintRange-error, .cm-lintPoint-error");
  for (const [name, body, message] of MISTAKES) {
    await app.write(kernel(body));
    await expect(app.problems, name).toContainText(message);
    await expect(marks.first()).toBeAttached();
    await expect(app.status).toContainText("Out of date");
    await expect(app.verdict).toHaveText(good);
    expect(await app.text()).toBe(kernel(body));
  }
  const [text, problem] = [await app.text(), await app.problems.textContent()];
  await page.reload();
  await expect(app.problems).toHaveText(problem ?? "");
  expect(await app.text()).toBe(text);
  await app.write(KERNEL);
  await expect(app.verdict).toHaveText(good);
});

test("an impossible launch, and text that is no size, are named", async ({ open, app }) => {
  await open(link(LAUNCH));
  for (const [block, message] of [
    ["2048", /1,?024/],
    ["lots", /whole numbers/],
  ] as const) {
    await app.field("Block").fill(block);
    await app.field("Block").blur();
    await expect(app.problems).toContainText(message);
    await expect(app.status).toContainText("Out of date");
    await expect(app.field("Block")).toHaveValue(block);
  }
  await app.field("Block").fill("64");
  await app.done();
});

test("a damaged link is named, and leaves the user's text alone", async ({ open, app, page, context }) => {
  await open();
  await app.write(KERNEL);
  await app.done();
  const cut = page.url().slice(0, -12);
  await page.goto(cut);
  await expect(page.getByRole("alert")).toContainText("this link is damaged");
  expect(await app.text()).toBe(KERNEL);
  const other = await context.newPage();
  await other.goto(cut);
  await expect(other.getByRole("alert")).toContainText("this link is damaged");
});

test("the arguments say what was not run, invented and not checked", async ({ open, page }) => {
  await open(link({ source: KERNEL }));
  await expect(page.getByRole("tabpanel", { name: "Arguments" })).toContainText(
    /main is not run.*guessed for n and x\..*past the end of x are not checked/,
  );
});

test("a fix is one click, and Undo takes it back", async ({ open, app }) => {
  await open(link(LAUNCH));
  const broken = `// größer\n${KERNEL.replace("* blockDim", "* blockdim")}`;
  await app.write(broken);
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("blockdim");
  await app.problems.getByRole("button", { name: /blockDim/ }).click();
  await app.done();
  expect(await app.text()).toBe(`// größer\n${KERNEL}`);
  await app.editor.press("ControlOrMeta+z");
  expect(await app.text()).toBe(broken);
});

test("a long exact run shows progress, leaves the page free, and can be cancelled", async ({ open, app, page }) => {
  await open(link({ source: KERNEL, grid: "4000000", block: "256" }));
  const sampled = await app.verdict.innerText();
  await app.button("Run exactly").click();
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^0\.\d+/);
  await app.tab("Stalls").click();
  await expect(page.getByText("The costliest lines")).toBeVisible();
  await app.button("Cancel").click();
  await expect(app.status).toContainText("the run was cancelled");
  await expect(app.verdict).toHaveText(sampled);
  await app.field("Grid").fill("2048");
  await app.done();
  await expect(app.button("Exact")).toBeVisible();
});

test("a worker that crashes or hangs is replaced", async ({ open, app, page }) => {
  await open(link(LAUNCH));
  await page.workers()[0]?.evaluate("setTimeout(() => { throw new Error('on purpose') })");
  await expect(app.problems).toContainText("the simulator stopped");
  await app.button("Double the block").click();
  await app.button("Halve the grid").click();
  await app.done();
  await page.workers().at(-1)?.evaluate("setTimeout(() => { for (;;); })");
  await app.picker("GPU").selectOption("h200");
  await app.button("Cancel").click();
  await app.button("Run again").click();
  await expect(app.status).toContainText("Simulated H200");
});
