#!/usr/bin/env python3
"""Runs each program here on a real GPU, and prints what its buffers then hold: `record.py > recorded.txt`.

It needs nvcc. A line `// fill TYPE NAME: EXPR` gives a buffer its contents; the host code calls that buffer NAME,
`d_NAME` or `dev_NAME`. Each line of the output has a program, a buffer, its sum, norm and checksum, and its first values.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HARNESS = r"""
#include <cuda_fp16.h>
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
    for (int i = 0; i < count; i++) { double x = data[i]; sum += x, squares += x * x, checksum += x * (rand(~i) - 0.5); }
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
        flags = ["-w", "-std=c++17", "-arch=sm_90", "--expt-relaxed-constexpr", "--extended-lambda"]
        built = subprocess.run(["nvcc", *flags, "-include", header, "-o", binary, source], stdout=sys.stderr)
        output = "" if built.returncode else subprocess.run([binary], capture_output=True, text=True).stdout
    lines = sorted(program + line[1:] for line in output.splitlines() if line.startswith("@ "))
    if len(lines) != len(fills):
        print(f"{program} did not give all its buffers", file=sys.stderr)
    return lines


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for recorded in pool.map(record, sorted(Path(__file__).resolve().parent.glob("*/*.cu"))):
            print(*recorded, sep="\n")
