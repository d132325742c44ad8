import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { App, expect, expectAccessible, KERNEL, link, ROOT, saved, test } from "./support.ts";

test("a link and a file restore the scenario elsewhere", async ({ open, app, page, browser, context, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(link({ source: KERNEL }));
  await app.picker("GPU").selectOption("h200");
  await app.field("Block").fill("96");
  await app.field("Value of n").fill("5000");
  await app.tab("Stalls").click();
  await app.done();
  const verdict = await page.locator(".verdict").innerText();
  await app.button("Share").click();
  await expect(page.getByText("others cannot open its links")).toBeVisible();
  await app.button("Copy link").click();
  await expect(page.getByText("Copied.")).toBeVisible();
  const url = await page.evaluate(() => navigator.clipboard.readText());
  const buffer = await saved(page, app.button("Save as a file"));

  const elsewhere = await browser.newPage();
  const other = new App(elsewhere);
  const expectSame = async () => {
    await expect(other.field("Value of n")).toHaveValue("5000");
    await other.done();
    expect([await other.text(), await elsewhere.locator(".verdict").innerText()]).toEqual([KERNEL, verdict]);
  };
  await elsewhere.goto(`${url}).`);
  await expectSame();
  await expect(other.tab("Stalls")).toHaveAttribute("aria-selected", "true");
  await elsewhere.goto(`${site}#example=divergence`);
  await other.picker("Example").focus();
  const [chooser] = await Promise.all([
    elsewhere.waitForEvent("filechooser"),
    other.picker("Example").selectOption(":file"),
  ]);
  await chooser.setFiles({ name: "scenario.toml", mimeType: "text/plain", buffer });
  await expect(other.editor).toContainText("void scale");
  await expectSame();
  await elsewhere.close();
});

for (const sandbox of ["", 'sandbox="allow-scripts"']) {
  test(`the snippet works on another origin ${sandbox}`, async ({ open, app, page, host }) => {
    await open(link({ source: KERNEL, grid: "64" }));
    const verdict = await app.verdict.innerText();
    await app.button("Share").click();
    await app.button("Embed in a course page…").click();
    const snippet = await app.field("Embed code").inputValue();
    const listen = "<script>onmessage = (event) => (document.title = event.data.subject + event.data.height)</script>";
    await host(listen + snippet.replace("<iframe", `<iframe ${sandbox}`));

    const framed = new App(page.frameLocator("iframe"));
    await expect(framed.verdict).toHaveText(verdict);
    await expect(page).toHaveTitle(/^lti\.frameResize\d{3}/);
    expect(await page.evaluate(() => document.activeElement?.tagName)).toBe("BODY");
    const steps = await page.evaluate(() => history.length);
    await framed.write(`// Edited\n${KERNEL}`);
    await framed.field("Grid").fill("64000");
    await framed.done();
    await expect(framed.verdict).not.toHaveText(verdict);
    const full = await framed.root.getByRole("link", { name: "Open in full" }).getAttribute("href");
    await framed.button("Reset").click();
    await expect(framed.verdict).toHaveText(verdict);
    expect(await page.evaluate(() => history.length)).toBe(steps);
    await page.goto(full ?? "");
    await expect(app.editor).toContainText("// Edited");
    await expect(app.button("Share")).toBeVisible();
  });
}

test("a frame's edits survive a reload of its host, until Reset", async ({ page, host, site }) => {
  await host(`<iframe width=750 height=720 src="${site}${link({ embed: "1", source: KERNEL })}"></iframe>`);
  const framed = new App(page.frameLocator("iframe"));
  await framed.write(`// Edited\n${KERNEL}`);
  await page.reload();
  await expect(framed.editor).toContainText("// Edited");
  await framed.button("Reset").click();
  await page.reload();
  await expect.poll(() => framed.text()).toBe(KERNEL);
});

test("embed options hide, lock and restyle, in the preview and the snippet", async ({ open, app, page, host }) => {
  await open(link({ source: KERNEL }));
  await app.button("Share").click();
  await app.button("Embed in a course page…").click();
  await page.getByRole("group", { name: "Show" }).getByLabel("Editor").uncheck();
  await page.getByRole("group", { name: "Lock" }).getByLabel("Grid").check();
  await app.button("Dark").click();
  await page.getByLabel("Large type").check();
  const framed = new App(page.frameLocator("iframe"));
  const expectOptions = async () => {
    await page.locator("iframe").scrollIntoViewIfNeeded();
    await framed.done();
    await expect(framed.editor).toBeHidden();
    await expect(framed.field("Grid")).toBeDisabled();
    await expect(framed.field("Block")).toBeEnabled();
    await expect(framed.root.locator("html")).toHaveClass("framed large dark");
  };
  await expectOptions();
  const height = await framed.root.locator("body").evaluate((body: HTMLElement) => body.offsetHeight);
  await expect(app.field("Embed code")).toHaveValue(new RegExp(`height="${height + 1}"`));
  await expectAccessible(page, "the embed dialog");
  await host(await app.field("Embed code").inputValue());
  await expectOptions();
});

test("a frame starts only once it is seen, and leaves the wheel to its host", async ({ page, host, site }) => {
  const [gap, source] = ['<div style="height:3000px"></div>', KERNEL + "\n".repeat(99)];
  await host(`${gap}<iframe width=750 height=1800 src="${site}${link({ embed: "1", source })}"></iframe>${gap}`);
  const framed = new App(page.frameLocator("iframe"));
  await page.waitForTimeout(1000);
  await expect(framed.root.getByText("Loading Warpscope…")).toBeAttached();
  expect(page.workers()).toHaveLength(0);
  await page.evaluate(() => scrollTo(0, 3000));
  await framed.done();
  for (const part of [
    framed.editor.locator(".cm-line").nth(3),
    framed.root.getByRole("application", { name: "Chart zoom" }),
  ]) {
    await part.hover();
    const before = await page.evaluate(() => scrollY);
    await page.mouse.wheel(0, 40);
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(before + 40);
  }
});

test("a long link warns, and every file that the page names has its content in its name", async ({
  open,
  app,
  page,
}) => {
  const noise = Array.from({ length: 400 }, (_, i) => Math.sin(i)).join(" ");
  await open(link({ source: `// ${noise}\n${KERNEL}` }));
  await app.button("Share").click();
  await expect(page.getByText("chat programs may cut this link short")).toBeVisible();
  const unhashed = readdirSync(`${ROOT}dist`).filter((name) => !/-[0-9a-f]{12,16}[._]/.test(name));
  expect(unhashed).toEqual(["index.html", "warpscope.html"]);
});

test("the single file works from a disk, and in a sandbox with no help from its server", async ({
  page,
  app,
  host,
}) => {
  const file = `${ROOT}dist/warpscope.html`;
  await page.goto(pathToFileURL(file).href + link({ source: KERNEL }));
  await app.done();
  await page.goto(`${pathToFileURL(file).href}#lesson=one-warp&stage=explanation`);
  await expect(page.getByText(/executes \d+ instructions/)).toBeVisible();
  await page.route("**/upload.html", (route) => route.fulfill({ contentType: "text/html", body: readFileSync(file) }));
  await host(`<iframe sandbox="allow-scripts" src="upload.html${link({ embed: "1", source: KERNEL })}"></iframe>`);
  await new App(page.frameLocator("iframe")).done();
});

test("the manual's link and its script for the host work as written", async ({ page, host, site }) => {
  const manual = readFileSync(`${ROOT}docs/embedding.md`, "utf8");
  const [script, fragment] = [/<script>.*<\/script>/s, /#v=1\S+/].map((part) => part.exec(manual)?.[0]);
  await host(`${script}<iframe width=750 height=200 src="${site}${fragment}"></iframe>`);
  const framed = new App(page.frameLocator("iframe"));
  await framed.done();
  await expect(framed.picker("GPU")).toBeDisabled();
  await expect(framed.root.getByRole("tab")).toHaveCount(0);
  await expect(page.locator("iframe")).not.toHaveAttribute("height", "200");
  const overflow = () => framed.root.locator("html").evaluate((html) => html.scrollHeight - html.clientHeight);
  await expect.poll(overflow).toBe(0);
});
