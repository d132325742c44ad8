// What the first result takes. Like all these files, it prints figures and sets no limits.
import { readdirSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, serving } from "../support.ts";
import { best, ms, test } from "./probe.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

test("download, and first chart at 10 Mbit/s", async ({ page, context }) => {
  const names = readdirSync(`${ROOT}dist`).filter((name) => name !== "warpscope.html");
  const files = new Map(names.map((name) => [name, gzipSync(readFileSync(`${ROOT}dist/${name}`), { level: 9 })]));
  const sent: Record<string, number> = {};
  const listener: RequestListener = (request, reply) => {
    const name = request.url?.slice(1) || "index.html";
    const type = TYPES[extname(name)] ?? "image/svg+xml";
    sent[name] = (files.get(name)?.length ?? 0) / 1000;
    reply.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(files.get(name));
  };
  const browser = await context.newCDPSession(page);
  await browser.send("Network.enable");
  const conditions = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: -1 };
  await browser.send("Network.emulateNetworkConditions", conditions);
  const time = await best(async () => {
    let painted = 0;
    // Each new origin has an empty cache.
    await serving(listener, async (origin) => {
      await page.goto(origin, { waitUntil: "commit" });
      painted = await page.evaluate(() => probe.next("Report").then(() => probe.painted()));
    });
    return painted;
  });
  console.table(sent);
  console.log(
    `Download: ${Math.round(Object.values(sent).reduce((sum, size) => sum + size))} KB. First chart: ${ms(time)}`,
  );
});
