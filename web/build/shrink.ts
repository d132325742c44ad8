// Makes a wasm module smaller once gzipped. `wasm-opt -Oz` does the opposite, as inlining takes away what repeats.
import binaryen from "binaryen";
import { bySimilarity } from "./similarity.ts";

const PASSES = [
  "remove-unused-module-elements",
  "duplicate-function-elimination",
  "remove-unused-names",
  "remove-unused-brs",
  "remove-unused-names",
  "optimize-instructions",
  "dae",
  "simplify-locals-nostructure",
  "vacuum",
  "coalesce-locals",
  "vacuum",
  "reorder-locals",
  "duplicate-function-elimination",
  "reorder-functions",
];

/** Rust's ways into a panic, none of which returns. */
const PANICS =
  /^(core|alloc)\W[^<]*:(panicking::\w|(unwrap|expect)_failed|(slice_index|slice_error|len_mismatch)_fail|handle_error)/;

/** So many functions have an index of one byte. They are kept for those that are called from the most places. */
const SHORT_INDEXES = 128;

// Its declarations have this in the wrong place.
const { setBody } = (binaryen as unknown as binaryen.Module).Function;

/** Without a panic hook, a panic's message is never shown. `silent` then makes it the bare trap that it ends in. */
export function shrink(wasm: Uint8Array, { silent }: { silent: boolean }): Uint8Array {
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  binaryen.setGenerateStackIR(true);
  binaryen.setOptimizeStackIR(true);
  const module = binaryen.readBinary(wasm);
  for (const { name } of defined(module).filter(({ name }) => silent && PANICS.test(name))) {
    setBody(module.getFunction(name), module.unreachable());
  }
  module.runPasses(PASSES);
  const functions = defined(module);
  const short = Math.max(0, SHORT_INDEXES - (module.getNumFunctions() - functions.length));
  const moved = functions.slice(short);
  for (const index of bySimilarity(bodies(module.emitBinary()).slice(short))) {
    const { name, params, results, vars, body } = moved[index] as binaryen.FunctionInfo;
    module.removeFunction(name);
    module.addFunction(name, params, results, vars, body);
  }
  const shrunk = module.emitBinary();
  module.dispose();
  return shrunk;
}

function defined(module: binaryen.Module): binaryen.FunctionInfo[] {
  const info = (_: unknown, index: number) => binaryen.getFunctionInfo(module.getFunctionByIndex(index));
  return Array.from({ length: module.getNumFunctions() }, info).filter(({ body }) => body);
}

/** The entries of the code section. */
function bodies(wasm: Uint8Array): Uint8Array[] {
  const [HEADER_BYTES, CODE_SECTION] = [8, 10];
  let at = HEADER_BYTES;
  const number = (): number => {
    const byte = wasm[at++] ?? 0;
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const sized = (): Uint8Array => {
    const length = number();
    at += length;
    return wasm.subarray(at - length, at);
  };
  while (number() !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}
