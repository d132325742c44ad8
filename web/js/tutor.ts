// Runs the worker for lessons, which loads with its first errand. It takes an `Errand` and gives an `Answer`, as bytes.
import { startWorker } from "./worker.ts";

/** A string says why the worker stopped. */
type Answer = Uint8Array | string;
type OnAnswer = (answer: Answer) => void;

/** How long an errand that is no longer wanted may go on. */
const PATIENCE_MS = 2000;

export class Tutor {
  private worker?: Worker;
  private phase: "absent" | "starting" | "idle" | "busy" = "absent";
  private waiting?: [errand: Uint8Array, onAnswer: OnAnswer];
  private onAnswer?: OnAnswer;
  private watchdog?: number;

  /** Takes the place of any earlier errand. Without one it only calls that off. */
  ask(errand: Uint8Array | undefined, onAnswer: OnAnswer): void {
    this.waiting = errand ? [errand, onAnswer] : undefined;
    this.onAnswer = undefined;
    if (this.phase === "busy") this.watchdog ??= window.setTimeout(() => this.replace(), PATIENCE_MS);
    this.proceed();
  }

  private proceed(): void {
    if (!this.waiting) return;
    if (this.phase === "absent") void this.start();
    if (this.phase !== "idle") return;
    this.worker?.postMessage(this.waiting[0]);
    [this.phase, this.onAnswer, this.waiting] = ["busy", this.waiting[1], undefined];
  }

  private async start(): Promise<void> {
    this.phase = "starting";
    const crash = (cause: string) => {
      if (this.phase === "starting") [this.onAnswer, this.waiting] = [this.waiting?.[1], undefined];
      this.settle("absent", cause);
    };
    this.worker = await startWorker("tutor", "tutor", (answer: Answer | null) => this.settle("idle", answer), crash);
  }

  private replace(): void {
    this.worker?.terminate();
    this.settle("absent", null);
  }

  private settle(phase: "absent" | "idle", answer: Answer | null): void {
    const { onAnswer } = this;
    clearTimeout(this.watchdog);
    [this.phase, this.onAnswer, this.watchdog] = [phase, undefined, undefined];
    this.proceed();
    if (answer !== null) onAnswer?.(answer);
  }
}
