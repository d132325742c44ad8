// The `warpscope` command, to compare the page with.
import { execFileSync } from "node:child_process";
import { ROOT } from "./support.ts";

/** Builds it if need be. The profile `quick` is soon built, and `release` is fastest. */
export function command(profile: "quick" | "release"): (...words: string[]) => string {
  const options = { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 26 } as const;
  execFileSync("cargo", ["build", "--quiet", "--locked", "--profile", profile, "--package", "warpscope-cli"], options);
  return (...words) => execFileSync(`${process.env.CARGO_TARGET_DIR ?? "target"}/${profile}/warpscope`, words, options);
}
