// Takes the README's picture of the built site: `npm run picture`.
import { ROOT, test } from "./support.ts";

test("the first screen", async ({ open, page }) => {
  await page.setViewportSize({ width: 1360, height: 820 });
  await open("#example=saxpy");
  await page.screenshot({ path: `${ROOT}docs/images/page.png`, animations: "disabled" });
});
