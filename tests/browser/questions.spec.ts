// Walks through the questions as a student would. With WARPSCOPE_PICTURES set to a folder, it leaves a picture of each.
import { type Click, QUESTIONS } from "./questions.ts";
import { type App, expect, expectNoSideScroll, test } from "./support.ts";

const WIDTHS = [1440, 750, 380];
const PICTURES = process.env.WARPSCOPE_PICTURES;

async function make(app: App, click: Click): Promise<void> {
  if (typeof click === "string") {
    await app
      .tab(click)
      .or(app.button(new RegExp(`^${click}`)))
      .first()
      .click();
  } else {
    const field = app.root.getByLabel(click[0], { exact: true });
    const isPicker = await field.evaluate((field) => field instanceof HTMLSelectElement);
    await (isPicker ? field.selectOption(click[1]) : field.fill(click[1]));
  }
  await app.settled();
}

for (const [turn, width] of WIDTHS.entries()) {
  test(`answers are within three clicks at ${width} px`, async ({ page, app, open }) => {
    test.slow();
    await page.setViewportSize({ width, height: 900 });
    for (const [index, { question, scenario, clicks, answer }] of QUESTIONS.entries()) {
      // The widths share the questions out, unless pictures are wanted.
      if (index % WIDTHS.length !== turn && !PICTURES) continue;
      await page.emulateMedia({ colorScheme: index % 4 === 3 ? "dark" : "light" });
      await open(scenario);
      for (const click of clicks) await make(app, click);
      const visible = (await page.locator("body").innerText()).replace(/\s+/g, " ");
      for (const part of answer) expect.soft(visible, question).toMatch(part);
      await expectNoSideScroll(page, question);
      const path = `${PICTURES}/${width}-${String(index).padStart(2, "0")}.png`;
      if (PICTURES) await page.screenshot({ path, fullPage: true, animations: "disabled" });
    }
  });
}
