#!/usr/bin/env python3
"""Runs programs without Warpscope, and prints what their buffers then hold, as lines for recorded.txt.

    record.py gpu FILE...   needs nvcc and a GPU of compute capability 9.0
    record.py cpu FILE...   needs g++, and a program that keeps to what emulator.h has

A line `// fill TYPE NAME: EXPR` gives a buffer its contents; the host code calls that buffer NAME, `d_NAME` or
`dev_NAME`.
Each line of the output has a program, a buffer, its sum, norm and checksum, and its first values.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HARNESS = r"""
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
namespace harness {
inline unsigned hash(unsigned h) {
  h += 0x9e3779b9u; h = (h ^ h >> 16) * 0x85ebca6bu; h = (h ^ h >> 13) * 0xc2b2ae35u; return h ^ h >> 16;
}
inline float rand(unsigned x) { return (hash(x) >> 8) / 16777216.0f; }
template <int Id, class T, class Fill> void track(const char* name, void* memory, size_t bytes, Fill fill) {
  static const char* label = name; static T* data = (T*)memory; static int count = bytes / sizeof(T);
  for (int i = 0; i < count; i++) data[i] = fill(i);
  atexit([] {
    if (cudaDeviceSynchronize() || cudaGetLastError()) abort();
    double sum = 0, squares = 0, checksum = 0;
    for (int i = 0; i < count; i++) {
        double x = data[i];
        sum += x, squares += x * x, checksum += x * (rand(~i) - 0.5);
    }
    printf("@ %s %.17g %.17g %.17g", label, sum, sqrt(squares), checksum);
    for (int i = 0; i < count && count <= 128; i++) printf(" %.17g", (double)data[i]);
    puts("");
  });
}
inline cudaError_t allocate(void** to, size_t bytes, const char* spelled) {
  cudaError_t status = cudaMallocManaged(to, bytes);
  const char* name = strchr(spelled, '&') + 1;
  name += !strncmp(name, "d_", 2) ? 2 : !strncmp(name, "dev_", 4) ? 4 : 0;
  BUFFERS
  return status;
}
}
#define cudaMalloc(to, bytes) harness::allocate((void**)(to), bytes, #to)
#define cudaMallocManaged cudaMalloc
"""


def for_gpu(source: Path, folder: Path) -> list[str | Path]:
    flags = ["-std=c++17", "-arch=sm_90", "--expt-relaxed-constexpr", "--extended-lambda"]
    return ["nvcc", *flags, "-include", "cuda_fp16.h", source]


def for_cpu(source: Path, folder: Path) -> list[str | Path]:
    text = re.sub(r"#include *<(cuda|cooperative_groups|math_constants).*", "", source.read_text())
    text = re.sub(r"asm volatile\(.*?\);", "abort();", text)
    text = re.sub(r"extern __shared__.*?(\w+)\[\];", r"auto& \1 = emulator::dynamic_shared;", text)
    text = re.sub(r"alignas(\(\d+\))", r"__align__\1", text).replace("static __shared__", "static")
    launch = r"([\w:]+(?:<[^;(){}]*?>)?) *<<<(.*?)>>> *(\((?:[^()]|\([^()]*\))*\))"
    rewritten = folder / "program.cpp"
    rewritten.write_text(re.sub(launch, r"emulator::launch([&] { \1\3; }, \2)", text))
    flags = ["-std=c++20", "-fsigned-char", "-fno-strict-aliasing", "-fpermissive"]
    return ["g++", *flags, "-include", Path(__file__).with_name("emulator.h"), rewritten]


def record(source: Path) -> list[str]:
    fills = re.findall(r"^// fill (.+?) (\S+): (.*)$", source.read_text(), re.M)
    buffers = "".join(
        f'if (!strcmp(name, "{name}")) track<{n}, {ty}>(name, *to, bytes, [](int i) {{ return ({ty})({fill}); }});\n'
        for n, (ty, name, fill) in enumerate(fills)
    )
    program = f"{source.parent.name}/{source.stem}"
    with tempfile.TemporaryDirectory() as folder:
        header, binary = Path(folder, "harness.h"), Path(folder, "program")
        header.write_text(HARNESS.replace("BUFFERS", buffers))
        command = {"gpu": for_gpu, "cpu": for_cpu}[sys.argv[1]](source, Path(folder))
        built = subprocess.run([*command, "-w", "-include", header, "-o", binary], stdout=sys.stderr)
        output = "" if built.returncode else subprocess.run([binary], capture_output=True, text=True).stdout
    lines = sorted(program + line[1:] for line in output.splitlines() if line.startswith("@ "))
    if len(lines) != len(fills):
        print(f"{program} did not give all its buffers", file=sys.stderr)
    return lines


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for recorded in pool.map(record, [Path(name).resolve() for name in sys.argv[2:]]):
            print(*recorded, sep="\n")
