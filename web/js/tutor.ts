// Runs the worker for lessons, which loads with its first errand. The messages are the state's `Errand` and `Answer`.
import { startWorker } from "./worker.ts";

type OnAnswer = (answer: unknown) => void;

/** How long an errand that is no longer wanted may go on. */
const PATIENCE_MS = 2000;

export class Tutor {
  private worker?: Worker;
  private phase: "absent" | "starting" | "idle" | "busy" = "absent";
  private waiting?: [errand: unknown, onAnswer: OnAnswer];
  private onAnswer?: OnAnswer;
  private watchdog?: number;

  /** Takes the place of any earlier errand. Without one it only calls that off. */
  ask(errand: unknown, onAnswer: OnAnswer): void {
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
      this.settle("absent", { Crashed: cause });
    };
    this.worker = await startWorker("tutor", (answer) => this.settle("idle", answer), crash);
  }

  private replace(): void {
    this.worker?.terminate();
    this.settle("absent", null);
  }

  private settle(phase: "absent" | "idle", answer: unknown): void {
    const { onAnswer } = this;
    clearTimeout(this.watchdog);
    [this.phase, this.onAnswer, this.watchdog] = [phase, undefined, undefined];
    this.proceed();
    onAnswer?.(answer);
  }
}
