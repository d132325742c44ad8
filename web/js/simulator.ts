// Runs the worker, and replaces it when it crashes or hangs. The messages are the model's `Request` and `Reply`.
import { type Build, startWorker } from "./worker.ts";

type Message = [kind: string, bytes: Uint8Array];

/** How long a busy worker may ignore a new request. It listens some 50 times a second. */
const PATIENCE_MS = 3000;

interface Listener {
  receive(message: Message): void;
  crash(cause: string): void;
}

/** What the worker says waits until someone listens. */
function launch(build: Build): { worker: Promise<Worker | undefined>; listen: (listener: Listener) => void } {
  let listen: (listener: Listener) => void = () => {};
  const listener = new Promise<Listener>((resolve) => {
    listen = resolve;
  });
  const receive = async (message: Message) => (await listener).receive(message);
  return { worker: startWorker(build, "simulator", receive, async (cause) => (await listener).crash(cause)), listen };
}

/** It gets ready while the page is first drawn. A frame may never be scrolled to, so it waits for its first run. */
let ahead = window === top ? launch("worker") : undefined;

export class Simulator {
  readonly cores = navigator.hardwareConcurrency ?? 1;
  private build: Build = "worker";
  private worker?: Worker;
  private helpers: ReturnType<typeof startWorker>[] = [];
  private phase: "absent" | "starting" | "idle" | "busy" = "absent";
  /** The last run that was asked for, unless it was called off. */
  private wanted?: Message;
  private watchdog?: number;

  constructor(
    private readonly onReply: (bytes: Uint8Array) => void,
    private readonly onCrash: (cause: string) => void,
  ) {}

  post(...request: Message): void {
    const [kind] = request;
    if (kind === "Run" || kind === "Sweep") this.dismissHelpers();
    const isCancel = kind === "Cancel";
    const isUp = this.phase === "idle" || this.phase === "busy";
    if (!isCancel && kind !== "Run") {
      // These are about a run, which a new worker does not have.
      if (isUp) this.worker?.postMessage(request);
      return;
    }
    this.wanted = isCancel ? undefined : request;
    if (!isUp) {
      if (this.phase === "absent" && !isCancel) void this.start();
      return;
    }
    clearTimeout(this.watchdog);
    // A worker that obeys a Cancel says nothing, so only a new run can tell that it hangs.
    if (this.phase === "busy" && !isCancel) this.watchdog = window.setTimeout(() => this.replace(), PATIENCE_MS);
    if (!isCancel) this.phase = "busy";
    this.worker?.postMessage(request);
  }

  /** Runs a share of the latest sweep in a worker of its own, which ends with its last point. */
  startHelper(sweep: Uint8Array, points: number): void {
    let left = points;
    const receive = async ([kind, bytes]: Message) => {
      if (kind === "Ready") (await helper)?.postMessage(["Sweep", sweep]);
      if (kind !== "Point") return;
      this.onReply(bytes);
      if (--left === 0) (await helper)?.terminate();
    };
    const helper = startWorker(this.build, "simulator", receive, this.crash.bind(this));
    this.helpers.push(helper);
  }

  private dismissHelpers(): void {
    for (const helper of this.helpers.splice(0)) void helper.then((worker) => worker?.terminate());
  }

  private async start(): Promise<void> {
    this.phase = "starting";
    const { worker, listen } = ahead ?? launch(this.build);
    ahead = undefined;
    this.worker = await worker;
    listen({ receive: this.receive.bind(this), crash: this.crash.bind(this) });
  }

  private receive([kind, bytes]: Message): void {
    clearTimeout(this.watchdog);
    if (["Ready", "Report", "Failed"].includes(kind)) this.phase = "idle";
    if (kind === "Unable") {
      this.build = "tutor";
      this.replace();
    } else if (kind !== "Ready") this.onReply(bytes);
    else if (this.wanted) this.post(...this.wanted);
  }

  private stop(): void {
    clearTimeout(this.watchdog);
    this.worker?.terminate();
    this.phase = "absent";
  }

  private replace(): void {
    this.stop();
    if (this.wanted) this.post(...this.wanted);
  }

  private crash(cause: string): void {
    this.stop();
    // It may be the fuller build that did not load, and the next run may not need it.
    this.build = "worker";
    this.onCrash(cause);
  }
}
