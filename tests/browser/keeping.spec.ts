import { App, drop, expect, KERNEL, link, test } from "./support.ts";

const MINE = `// Mine\n${KERNEL}`;

test.beforeEach(async ({ open, app }) => {
  await open(link({ source: KERNEL }));
  await app.write(MINE);
});

test("a reload at once keeps the text, and later the settings and the view", async ({ app, page }) => {
  await page.reload();
  await app.done();
  expect(await app.text()).toBe(MINE);
  await app.field("Block").fill("96");
  await app.tab("Stalls").click();
  await expect(page).toHaveURL(/tab=stalls/);
  await page.reload();
  await expect(app.field("Block")).toHaveValue("96");
  await expect(app.tab("Stalls")).toHaveAttribute("aria-selected", "true");
});

test("after choosing an example, Back, the menu and Undo each bring the text back", async ({ app, page }) => {
  const draft = app.picker("Example").locator("[label='Your drafts'] option");
  const ways = [
    () => page.goBack(),
    async () => app.picker("Example").selectOption(await draft.getAttribute("value")),
    () => app.editor.press("ControlOrMeta+z"),
  ];
  for (const bringBack of ways) {
    await app.picker("Example").selectOption("coalescing");
    await expect(app.editor).not.toContainText("// Mine");
    await bringBack();
    await expect.poll(() => app.text()).toBe(MINE);
  }
});

test("the text outlives opening a link and closing the tab", async ({ app, page, context, site }) => {
  await page.goto(`${site}#example=divergence`);
  await expect(app.picker("Example")).toHaveValue("divergence");
  await page.close();
  const later = await context.newPage();
  await later.goto(site);
  await expect.poll(() => new App(later).text()).toBe(MINE);
});

test("two tabs with one draft do not write over each other", async ({ app, context, site }) => {
  const other = new App(await context.newPage());
  await context.pages().at(-1)?.goto(site);
  await other.write(`// Second\n${KERNEL}`);
  await app.write(`// First\n${KERNEL}`);
  await app.picker("Example").focus();
  await expect(app.picker("Example").locator("[label='Your drafts'] option")).toHaveCount(2);
});

test("a dropped file opens, however it was saved, and Back returns", async ({ app, page }) => {
  const windows = `\uFEFF${KERNEL.replaceAll("\n", "\r\n")}`;
  for (const content of [windows, [...Buffer.from(windows, "utf16le")]]) {
    await drop(app.editor, { "kernel.cu": content });
    await expect.poll(() => app.text()).toBe(KERNEL);
    await page.goBack();
    await expect.poll(() => app.text()).toBe(MINE);
  }
  await drop(app.editor, { "broken.toml": "gpu = " });
  await expect(page.getByRole("alert")).toContainText("broken.toml, line 1");
  await drop(app.editor, { "class.zip": [0x50, 0x4b, 3, 4, 0] });
  await expect(page.getByRole("alert")).toContainText("class.zip is an archive");
  expect(await app.text()).toBe(MINE);
});

test("without storage, the page works and a reload keeps the text", async ({ app, page }) => {
  await page.addInitScript("Object.defineProperty(window, 'localStorage', { get() { throw new Error('refused') } })");
  await page.reload();
  await app.write(`// Later\n${KERNEL}`);
  await app.button("Dark theme").click();
  await page.reload();
  await app.done();
  expect(await app.text()).toBe(`// Later\n${KERNEL}`);
});
