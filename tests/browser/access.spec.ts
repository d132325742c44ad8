// WCAG 2.2 AA in every view of a result, and the keyboard.
import { expect, expectAccessible, KERNEL, link, test } from "./support.ts";

const VIEWS = ["Timeline", "Stalls", "Occupancy", "Memory", "GPU", "Advice", "Report", "Sweep", "What if"];

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 320],
] as const) {
  test(`every view is accessible: ${colorScheme}, ${width} px`, async ({ open, app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await open(
      link({ example: "coalescing", gpu: "tk1", exact: "1", baseline: "debug=1", cycles: "200-260", cycle: "220" }),
    );
    await expectAccessible(page, "the first screen");
    for (const view of VIEWS) {
      await app.tab(view).click();
      await app.settled();
      if (view === "Sweep") {
        await expectAccessible(page, "the sweep's recipes", ".result");
        await app.button(/^Cold and warm/).click();
        await app.settled();
      }
      if (view === "Memory") await page.getByText("As a table").click();
      await expectAccessible(page, view, ".result");
    }
    for (const view of ["Options", "Output", "Instructions"]) {
      await app.tab(view).click();
      await app.settled();
      await expectAccessible(page, view, ".source");
    }
    await app.write(`${KERNEL}}`);
    await expect(app.problems).toContainText("Error");
    await expectAccessible(page, "an error");
  });
}

test("the keyboard leaves the editor, and moves among tabs", async ({ open, app, page }) => {
  await open(link({ source: KERNEL }));
  await app.editor.press("Escape");
  await page.keyboard.press("Tab");
  await expect(app.tab("Arguments")).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(app.tab("Options")).toBeFocused();
  await expect(app.field("Macros")).toBeVisible();
});

test("the theme follows the system until one is chosen, and is then remembered", async ({ open, app, page }) => {
  await open(link({ source: KERNEL }));
  await page.emulateMedia({ colorScheme: "dark" });
  await app.button("Light theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveClass("light");
});

test("with reduced motion, nothing fades or plays by itself", async ({ open, app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(link({ source: KERNEL, tab: "timeline" }));
  await app.write("broken");
  await expect(page.locator(".result")).toHaveClass(/stale/);
  await expect(page.locator(".verdict")).toHaveCSS("transition-duration", "0s");
  await expect(app.button("Play")).toBeVisible();
});
