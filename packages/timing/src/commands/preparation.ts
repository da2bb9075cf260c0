import type { Benchmark } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import type { Timer } from './timer.js';
import type { CommandVariant } from './variants.js';

/** Runs one line, and rejects with a `StepError` if it fails. */
type RunLine = (line: string, env: Record<string, string>) => Promise<unknown>;

const RUN_AGAIN =
  "It had worked once. Plain processes keep the sides' servers apart by ending them after each turn, so the lines from the one that starts a server on must bear being run again. Put the others before it, or use containers.";

/**
 * One side's `prepare`, and what it leaves running. Plain processes share the machine's ports and sockets, so there a
 * side's server lives only during that side's turn, and the lines from the one that started it are run again.
 */
export class Preparation {
  /** For the benchmark's own lines and for each variant's: where to begin the next time. */
  readonly #starts = new Map<CommandVariant | null, number>();
  readonly #ready = new Set<CommandVariant | null>();
  readonly #everReady = new Set<CommandVariant | null>();
  #startsProcesses = false;

  constructor(
    private readonly benchmark: Benchmark,
    private readonly timer: Timer,
    private readonly isIsolated: boolean,
    private readonly runLine: RunLine,
  ) {}

  get startsProcesses(): boolean {
    return this.#startsProcesses;
  }

  /** Whether each turn has to start them anew. */
  get isRepeated(): boolean {
    return this.#startsProcesses && !this.isIsolated;
  }

  /** Runs what is still needed for a variant, or for all of them. Resolves with whether that was anything. */
  async provide(variant: CommandVariant | null): Promise<boolean> {
    let hasRun = false;
    for (const owner of new Set([null, variant])) {
      if (this.#ready.has(owner)) continue;
      const { prepare: lines = [], env = {} } = owner ?? this.benchmark;
      for (let index = this.#starts.get(owner) ?? 0; index < lines.length; index++) {
        await this.runLine(lines[index] ?? '', env).catch((error: unknown) => {
          if (!(error instanceof StepError && this.isRepeated && this.#everReady.has(owner))) throw error;
          throw new StepError(`${error.message} ${RUN_AGAIN}`, error.excerpt, error.reason, error.code);
        });
        hasRun = true;
        this.#startsProcesses ||= this.timer.hasLeftovers;
        const isDone = !this.timer.hasLeftovers && index === (this.#starts.get(owner) ?? 0);
        if (isDone) this.#starts.set(owner, index + 1);
      }
      this.#ready.add(owner);
      this.#everReady.add(owner);
    }
    return hasRun;
  }

  /** What a command itself has left running goes too. */
  async endTurn(): Promise<void> {
    if (!this.isIsolated) await this.undo();
  }

  async undo(): Promise<void> {
    await this.timer.endLeftovers();
    this.#ready.clear();
  }
}
