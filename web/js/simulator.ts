// Runs the worker, and replaces it when it crashes or hangs. The messages are the model's `Request` and `Reply`.
import { whenSeen } from "./frame.ts";

type Message = string | Record<string, unknown>;

/** How long a busy worker may ignore a new request. It listens some 50 times a second. */
const PATIENCE_MS = 3000;

async function load(id: string): Promise<Response> {
  const response = await fetch(document.querySelector<HTMLLinkElement>(`link#${id}`)?.href ?? "");
  if (!response.ok) throw new Error(`its code did not load (HTTP ${response.status}); reload the page`);
  return response;
}

/** A sandboxed frame may start a worker only from a blob. */
async function loadWorker(): Promise<[url: string, code: ArrayBuffer]> {
  const [script, code] = await Promise.all([load("worker-script"), load("worker-code")]);
  const start = ";onmessage=e=>{onmessage=null;wasm_bindgen({module_or_path:e.data}).catch(reportError)}";
  const blob = new Blob([await script.text(), start], { type: "text/javascript" });
  return [URL.createObjectURL(blob), await code.arrayBuffer()];
}

const kind = (message: Message): string | undefined =>
  typeof message === "string" ? message : Object.keys(message)[0];

export class Simulator {
  private files?: ReturnType<typeof loadWorker>;
  private worker?: Worker;
  private phase: "absent" | "starting" | "idle" | "busy" = "absent";
  private waiting?: Message;
  private watchdog?: number;

  constructor(
    private readonly onReply: (reply: Message) => void,
    private readonly onCrash: (cause: string) => void,
  ) {}

  post(request: Message): void {
    const isCancel = kind(request) === "Cancel";
    if (this.phase === "absent" || this.phase === "starting") {
      this.waiting = isCancel ? undefined : request;
      if (this.phase === "absent" && !isCancel) void this.start();
      return;
    }
    if (kind(request) !== "Zoom") {
      clearTimeout(this.watchdog);
      if (this.phase === "busy") this.watchdog = window.setTimeout(() => this.replace(request), PATIENCE_MS);
      if (!isCancel) this.phase = "busy";
    }
    this.worker?.postMessage(request);
  }

  private async start(): Promise<void> {
    this.phase = "starting";
    try {
      this.files ??= whenSeen().then(loadWorker);
      const [url, code] = await this.files;
      this.worker = new Worker(url);
      this.worker.onmessage = (event) => this.receive(event.data);
      this.worker.onerror = (event) => {
        event.preventDefault();
        this.crash(event.message ?? "the browser refused to start it");
      };
      this.worker.postMessage(code);
    } catch (error) {
      this.files = undefined;
      this.crash(error instanceof Error ? error.message : String(error));
    }
  }

  private receive(reply: Message): void {
    clearTimeout(this.watchdog);
    if (kind(reply) !== "Progress") this.phase = "idle";
    if (kind(reply) !== "Ready") this.onReply(reply);
    else if (this.waiting) this.post(this.waiting);
  }

  private stop(): void {
    clearTimeout(this.watchdog);
    this.worker?.terminate();
    this.phase = "absent";
  }

  private replace(request: Message): void {
    this.stop();
    this.post(request);
  }

  private crash(cause: string): void {
    this.stop();
    this.onCrash(cause);
  }
}
