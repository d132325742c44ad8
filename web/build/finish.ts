// Runs after Trunk's build: shrinks the wasm, names the workers' files by their content, and writes the whole site as one file.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { shrink } from "./shrink.ts";

const TYPES: Record<string, string> = {
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

process.chdir(process.env.TRUNK_STAGING_DIR ?? "dist");
let page = readFileSync("index.html", "utf8");

if (process.env.TRUNK_PROFILE === "release") {
  for (const name of readdirSync(".").filter((name) => extname(name) === ".wasm")) {
    writeFileSync(name, shrink(readFileSync(name), { silent: name.includes("worker") }));
  }
}

// Trunk leaves these names alone, so a cache could pair a new page with an old worker.
for (const name of readdirSync(".").filter((name) => /worker(\.js|_bg\.wasm)$/.test(name))) {
  const hash = createHash("sha256").update(readFileSync(name)).digest("hex").slice(0, 16);
  const hashed = name.replace(".", `-${hash}.`);
  renameSync(name, hashed);
  page = page.replace(name, hashed);
}
writeFileSync("index.html", page);

// The workers' links stay, since the page reads their addresses; the other preloads would only be copies.
let single = page.replace(/<link rel="(module)?preload"[^>]*>/g, "").replaceAll('rel="preload"', 'rel="related"');
for (const name of readdirSync(".")) {
  const type = TYPES[extname(name)];
  if (type) single = single.replaceAll(`./${name}`, `data:${type};base64,${readFileSync(name, "base64")}`);
}
writeFileSync("warpscope.html", single);
