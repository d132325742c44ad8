// Runs before Trunk's build: bundles the TypeScript and the styles.
import { build } from "esbuild";

await build({
  entryPoints: { glue: "web/js/glue.ts", page: "web/css/page.css" },
  outdir: "target/web",
  bundle: true,
  minify: true,
  format: "iife",
  globalName: "Glue",
});
