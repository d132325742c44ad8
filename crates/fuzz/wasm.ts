// Runs the fuzzers as the page's worker is built: `npx tsx crates/fuzz/wasm.ts TARGET SECONDS [FIRST_SEED]`.
// `limits` takes the compiler to its limits, and `time` times it.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

interface Fuzz {
  Session: { open(target: string): { run(seed: number): boolean } | undefined };
  compiles(source: string): boolean;
  extreme_names(): string[];
  check_extreme(index: number): string | undefined;
}

const folder = resolve("target/fuzz");
const require = createRequire(import.meta.url);

function build(): void {
  const [target, profile] = ["wasm32-unknown-unknown", "web-worker"];
  const run = (command: string, ...flags: string[]) => execFileSync(command, flags, { stdio: "inherit" });
  run("cargo", "build", "--quiet", "--package=warpscope-fuzz", "--lib", `--target=${target}`, `--profile=${profile}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, '{"type": "commonjs"}');
  run("wasm-bindgen", "--target=nodejs", `--out-dir=${folder}`, `target/${target}/${profile}/warpscope_fuzz.wasm`);
}

/** A new instance, since one that has trapped is of no more use. */
function load(): Fuzz {
  const path = `${folder}/warpscope_fuzz.js`;
  delete require.cache[path];
  return require(path);
}

function fault(message: string): void {
  console.log(message);
  process.exitCode = 1;
}

function limits(): void {
  const names = load().extreme_names();
  for (const [index, name] of names.entries()) {
    try {
      const wrong = load().check_extreme(index);
      if (wrong) fault(wrong);
    } catch (error) {
      fault(`${name}: ${error}`);
    }
  }
  console.log(`${names.length} limits checked`);
}

function time(): void {
  const { compiles } = load();
  const best = (name: string, source: string, runs: number) => {
    const once = () => {
      const start = process.cpuUsage();
      if (!compiles(source)) fault(`${name} does not compile`);
      const { user, system } = process.cpuUsage(start);
      return (user + system) / 1000;
    };
    const least = Math.min(...Array.from({ length: runs }, once));
    console.log(`${least.toFixed(1).padStart(8)} ms  ${name}, ${source.split("\n").length} lines`);
  };
  best("the first, which also reads the prelude", "__global__ void k() {}", 1);
  for (const name of ["fourth/vector_homework", "first/matrix_struct", "first/reduce_template", "first/ray_tracer"]) {
    best(name, readFileSync(`crates/compiler/tests/programs/${name}.cu`, "utf8"), 100);
  }
  const step = (_: unknown, n: number) => `{ float v = x[i + ${n}];
    if (v > ${n}) sum += sqrtf(v) * y[i];
    for (int k = 0; k < n; k++) sum = fmaf(sum, v, y[k]);
    x[i + ${n}] = sum; }`;
  for (const length of [10, 100]) {
    const body = Array.from({ length }, step).join("\n");
    const heading = "__global__ void k(float* x, float* y, int n)";
    best("loops and branches", `${heading} { int i = threadIdx.x; float sum = 0; ${body} }`, 300 / length);
  }
}

function fuzz(target: string, seconds: number, first: number): void {
  const end = performance.now() + 1000 * seconds;
  let [session, seed, accepted] = [load().Session.open(target), first, 0];
  for (; performance.now() < end; seed++) {
    if (!session) throw new Error(`there is no target ${target}`);
    try {
      accepted += Number(session.run(seed));
    } catch (error) {
      fault(`seed ${seed}: ${error}`);
      session = load().Session.open(target);
    }
  }
  console.log(`${target}: ${seed - first} inputs, ${accepted} accepted`);
}

const [target = "limits", seconds = "10", first = "0"] = process.argv.slice(2);
build();
if (target === "limits") limits();
else if (target === "time") time();
else fuzz(target, Number(seconds), Number(first));
