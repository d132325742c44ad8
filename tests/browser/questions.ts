// What learners ask, each with a launch whose result must show the answer within three clicks.
import { link } from "./support.ts";

/** How the name of a tab or a button starts, or else of a field with what is put into it. */
export type Click = string | [field: string, value: string];

export interface Question {
  question: string;
  scenario: string;
  clicks: [] | [Click] | [Click, Click] | [Click, Click, Click];
  /** Each must match the text that is then visible. */
  answer: RegExp[];
}

const example = (id: string, settings: Record<string, string> = {}) => link({ example: id, ...settings });

/** One warp on the textbook card, unless the settings say otherwise. */
function kernel(body: string, settings: Record<string, string> = {}): string {
  const source = `__global__ void k(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ${body.replaceAll("\n", "\n  ")}
}
`;
  return link({ source, gpu: "textbook", grid: "1", block: "32", arg: "n=1", ...settings });
}

const COPY = "y[i] = x[i];";
const CHAIN =
  "float v = i;\nfor (int r = 0; r < n; r++)\n#pragma unroll\n  for (int k = 0; k < 256; k++) v = v * a + 1;\ny[i] = v;";
const LOADS = "float sum = 0;\n#pragma unroll 1\nfor (int k = 0; k < n; k++) sum += x[32 * k + i];\ny[i] = sum;";
const SCOREBOARDS = `__shared__ volatile float s[32];
float far = x[i];
s[i] = far + 1;
float close = s[i];
float sum = close + a;
float root = rsqrtf(sum);
y[i] = root * a;`;
const STRIDED = "y[16 * i] = x[16 * i] + a;";

export const QUESTIONS: Question[] = [
  {
    question: "Why are active cycles so far below elapsed cycles?",
    scenario: example("active-cycles"),
    clicks: ["GPU"],
    answer: [/Launch [\d,]+ \d+% Idle SMs [\d,]+ \d+% Active [\d,]+ [0-3]\.\d%/, /14 of its 15 SMs stay idle/],
  },
  {
    question: "Does pinned memory lengthen the active cycles?",
    scenario: example("active-cycles"),
    clicks: ["Device memory", "GPU"],
    answer: [/shorter than the baseline/, /SM Active Cycles, Sum [\d,]+ cycle −\d+%/],
  },
  {
    question: "Why does my add loop never pass an IPC of 1?",
    scenario: example("add-loop"),
    clicks: ["Advice"],
    answer: [/Debug build This is a debug build/],
  },
  {
    question: "Is 0.96 for a scheduler the same as 3.85 for an SM?",
    scenario: example("add-loop"),
    clicks: ["Release, GTX 960"],
    answer: [/Issued Warp Per Scheduler 0\.9\d/, /its 4 schedulers: IPC 3\.[7-9]/],
  },
  {
    question: "Why does one chain stop at 2.6 on the 940MX?",
    scenario: example("add-loop"),
    clicks: ["Release build", "Advice"],
    answer: [/no seat in the small pool of warps/, /independent chains/],
  },
  {
    question: "Where did my loop go?",
    scenario: kernel("float sum = 0;\nfor (int k = 0; k < 256; k++) sum += a;", {
      gpu: "940mx",
      grid: "96",
      block: "64",
    }),
    clicks: [],
    answer: [/this loop was removed, because its result is never used/],
  },
  {
    question: "Why is the P100's peak IPC 3?",
    scenario: example("dual-issue"),
    clicks: ["peak"],
    answer: [/its 2 schedulers: IPC 2\.\d+ of a peak of 3/, /Pascal sustain 1\.5 for each scheduler/],
  },
  {
    question: "What does a dual-issue pair look like?",
    scenario: example("dual-issue", { gpu: "gtx960", scheduler: "sum" }),
    clicks: ["Timeline", "Single cycles"],
    answer: [/\d+ dual-issue pairs?, such as \w+\+\w+/],
  },
  {
    question: "Should four dual-issue schedulers not give 8?",
    scenario: example("dual-issue"),
    clicks: ["GTX 960", "peak"],
    answer: [/IPC 4\.\d+ of a peak of 6/, /with adds alone 1/],
  },
  {
    question: "Three warps are active and none eligible: what limits them?",
    scenario: example("few-warps"),
    clicks: ["Advice"],
    answer: [/16 slots hold [23]\.\d active warps/, /the grid gives an SM only 2 blocks where 10 would fit/],
  },
  {
    question: "Occupancy is high, so why are almost no warps eligible?",
    scenario: example("none-eligible"),
    clicks: ["Advice"],
    answer: [/More warps on an SM will not help/, /Stall Long Scoreboard on line 8/],
  },
  {
    question: "I have 45 warps in an SM, so why 11.95?",
    scenario: example("none-eligible"),
    clicks: [],
    answer: [/Active Warps Per Scheduler 11\.\d+/, /its 4 schedulers: .* 4[5-7]\.\d active/],
  },
  {
    question: "Why only 4 warps with 48 KB of shared memory?",
    scenario: kernel(COPY, { gpu: "k40", grid: "64", block: "128", shared: "49152" }),
    clicks: ["Occupancy"],
    answer: [/4 of 64 warps in 1 block, limited by shared memory/],
  },
  {
    question: "Warps are eligible, so why are they not issued?",
    scenario: example("one-scheduler"),
    clicks: [],
    answer: [/3 of 4 schedulers are empty/, /Scheduler 1 [\d.]+% 0\.\d+ 0\.00 0\.00/, /cannot help a busy one/],
  },
  {
    question: "Why does an idle scheduler not help a busy one?",
    scenario: example("one-scheduler"),
    clicks: ["Warps 0 to 3"],
    answer: [/[23]\.\d× as fast as the baseline/, /Changed: busy/],
  },
  {
    question: "Is an SM active while its only warp waits for memory?",
    scenario: kernel(COPY),
    clicks: ["Timeline"],
    answer: [/it needs R\d from LDG/, /1 active, 0 eligible/],
  },
  {
    question: "What does twice the memory latency do?",
    scenario: kernel(COPY),
    clicks: ["Pin baseline", "What if", ["dram_latency", "800"]],
    answer: [/1\.9× as long as the baseline/, /hypothetical/],
  },
  {
    question: "Why do cycles over the clock give many times the duration?",
    scenario: kernel(CHAIN, { gpu: "k40" }),
    clicks: ["GPU"],
    answer: [/The sum is not a time: [\d,]+ cycles ÷ 15 SMs ÷ 745 MHz = [\d.]+ µs/],
  },
  {
    question: "How can a kernel run while SMs have no warps?",
    scenario: kernel(CHAIN, { gpu: "t4", grid: "41", block: "1024", arg: "n=8" }),
    clicks: ["GPU"],
    answer: [/1 full wave and a tail of 1 block/, /Idle SMs [\d,]+ 4\d%/],
  },
  {
    question: "Do 16 warps for a scheduler mean 16 issues in a cycle?",
    scenario: kernel(CHAIN, { block: "512" }),
    clicks: ["Slots"],
    answer: [/how many warps it can hold, not how many it can issue/, /Issued Warp Per Scheduler 0\.9\d/],
  },
  {
    question: "Do four overlapping warps need four sets of adders?",
    scenario: example("hiding-latency", { block: "128" }),
    clicks: ["Timeline", "Single cycles"],
    answer: [/4 active, 1 eligible/, /bound by the FMA pipe/],
  },
  {
    question: "Does a waiting load block its unit?",
    scenario: kernel(COPY, { block: "64" }),
    clicks: ["Timeline"],
    answer: [/2 loads in flight/],
  },
  {
    question: "Why do the stall percentages fall short of 100?",
    scenario: example("reduction"),
    clicks: ["Stalls"],
    answer: [/or 100%; without Selected, to 9\d\.\d%/],
  },
  {
    question: "The kernel got faster, so why has Long Scoreboard not moved?",
    scenario: kernel(LOADS, { arg: "n=200" }),
    clicks: ["Pin baseline", ["Value of n", "100"], "Stalls"],
    answer: [/2× as fast as the baseline/, /stay the same when a kernel just executes less/],
  },
  {
    question: "What is long or short about a scoreboard?",
    scenario: kernel(SCOREBOARDS),
    clicks: ["Stalls", "Stall Short"],
    answer: [/variable time inside the SM/, /Line 5 s\[i\] = far \+ 1;/],
  },
  {
    question: "Why are there both MIO and LG Throttle?",
    scenario: example("matmul"),
    clicks: ["Tiled", "Stalls", "Stall MIO"],
    answer: [/queue for shared memory, shuffles and special functions/, /Stall LG Throttle 0 0%/],
  },
  {
    question: "Which is larger, issued or executed, and what is a replay?",
    scenario: kernel(STRIDED, { gpu: "k40", grid: "64", block: "256" }),
    clicks: ["Report", "Issued Instructions"],
    answer: [
      /Executed Instructions plus replays/,
      /Executed Instructions 8,192 inst .* Issued Instructions 2\d,\d+ inst/,
    ],
  },
  {
    question: "Why does a block of 8 warps show about 1 active warp?",
    scenario: kernel(CHAIN, { gpu: "k40", block: "256", arg: "n=0" }),
    clicks: ["Occupancy"],
    answer: [
      /Achieved is 1\d%, averaged over the cycles in which an SM is active; over all elapsed cycles it would be 0\.\d+%/,
    ],
  },
  {
    question: "Occupancy doubled, so why is the kernel no faster?",
    scenario: example("hiding-latency"),
    clicks: ["Sweep", "Throughput against occupancy"],
    answer: [/ 4 0\.9\d+ [\d. ]+ 16 0\.9\d+ /],
  },
  {
    question: "Do 43 registers cost more than 41?",
    scenario: kernel(COPY, { gpu: "v100", grid: "4096", block: "128", registers: "43" }),
    clicks: ["Occupancy"],
    answer: [/43 a thread, rounded up to 48/],
  },
  {
    question: "128 threads and 85 registers on CC 5.2: 4 blocks or 5?",
    scenario: kernel(COPY, { gpu: "gtx960", grid: "256", block: "128" }),
    clicks: ["Occupancy", ["Registers per thread", "85"]],
    answer: [/20 of 64 warps in 5 blocks/, /85 a thread, rounded up to 88/],
  },
  {
    question: "Would 1,024 threads not be better than 640?",
    scenario: kernel(COPY, { gpu: "v100", grid: "1024", block: "1024", registers: "48" }),
    clicks: ["Occupancy"],
    answer: [/occupancy is 50%/, /the top is 62\.5%, in blocks of .* and 640 threads/],
  },
  {
    question: "Which warps share a scheduler, and does one run until it stalls?",
    scenario: example("one-scheduler", { arg: "busy=0xff", block: "256" }),
    clicks: ["Timeline", "Single cycles"],
    answer: [/Slot n belongs to scheduler n % 4/, /NVIDIA documents neither/],
  },
  {
    question: "Does the issue policy matter?",
    scenario: example("hiding-latency", { block: "256" }),
    clicks: ["Pin baseline", "What if", ["policy", "round_robin"]],
    answer: [/(The same duration as|\b\d(\.\d+)?% (shorter|longer) than) the baseline/],
  },
  {
    question: "When do bank conflicts matter?",
    scenario: example("bank-conflicts"),
    clicks: ["Memory"],
    answer: [/bound by the bandwidth of L1 and shared memory/, /32 passes through the banks, where 1 would do/],
  },
  {
    question: "Why do two profilers time the same axpy differently?",
    scenario: example("saxpy"),
    clicks: ["Sweep", "Cold and warm caches"],
    answer: [/cold [5-7]\.\d+ warm [34]\.\d+/],
  },
];
