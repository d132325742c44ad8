// Takes the manual's pictures of the built site: `npm run picture`.
import { ROOT, test } from "./support.ts";

const PICTURES = {
  page: "#example=saxpy",
  timeline: "#example=saxpy&tab=timeline&below=instructions",
};

for (const [name, fragment] of Object.entries(PICTURES)) {
  test(name, async ({ open, app, page }) => {
    await page.setViewportSize({ width: 1440, height: 840 });
    await open(fragment);
    await app.settled();
    await page.screenshot({ path: `${ROOT}docs/images/${name}.png`, animations: "disabled" });
  });
}
