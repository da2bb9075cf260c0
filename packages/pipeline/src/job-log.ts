import type { BuildLog } from '@perfbot/build';
import { type Failure, JobFailure, type Side } from '@perfbot/contracts';
import type { Job, Progress } from './job.js';

const MAX_CHARACTERS = 32 * 1024 ** 2;
const MAX_OUTPUT_LENGTH = 1000;

/** Tells how a job goes: its progress, its log with the time on every line, and each side's part of that for the zip. */
export class JobLog implements BuildLog {
  readonly files: Record<string, string> = {};
  /** The one that was announced last. */
  currentStep: Failure['step'] = 'prepare';
  #characters = 0;
  #building: Required<Progress> | null = null;

  constructor(
    private readonly job: Pick<Job, 'onLog' | 'onProgress' | 'signal'>,
    readonly startedAt: number,
  ) {}

  progress(progress: Progress): void {
    this.currentStep = progress.step === 'profile' ? 'measure' : progress.step;
    this.#building = progress.step === 'build' ? { output: { command: '', line: '' }, ...progress } : null;
    this.job.onProgress(progress);
  }

  async step<Value>(
    step: Exclude<Failure['step'], 'measure'>,
    sides: Side[],
    work: () => Promise<Value>,
  ): Promise<Value> {
    const subject = sides.map(({ label }) => label).join(', ');
    if (step !== 'load' && sides.length > 0) this.progress({ step, subject, done: 0, total: 0, secondsLeft: null });
    try {
      this.job.signal.throwIfAborted();
      return await work();
    } catch (error) {
      this.job.signal.throwIfAborted();
      throw new JobFailure(step, sides, error);
    }
  }

  readonly line = (text: string): void => {
    const seconds = ((Date.now() - this.startedAt) / 1000).toFixed(1).padStart(6);
    this.job.onLog(`${seconds}s  ${text}\n`);
  };

  /** The log for what one side's programs print, which alone is limited. */
  of({ label, commit }: Side): (line: string) => void {
    const file = `logs/${label.replace(/[^\w.-]+/g, '_').slice(0, 80)}.txt`;
    return (line) => {
      if (this.#characters > MAX_CHARACTERS) return;
      this.#characters += line.length + label.length + 16;
      const text = this.#characters > MAX_CHARACTERS ? '(The log is full. Further output is left out.)' : line;
      this.files[file] = `${this.files[file] ?? ''}${text}\n`;
      this.line(`[${label}] ${text}`);
      // The lines that announce the commit say no more than the step does.
      if (this.#building?.subject === label && !text.endsWith(commit))
        this.#tellOutput(this.#building, text.trim().slice(0, MAX_OUTPUT_LENGTH));
    };
  }

  #tellOutput(building: Required<Progress>, line: string): void {
    const { command } = building.output;
    if (line.startsWith('$ ')) this.progress({ ...building, output: { command: line.slice(2), line: '' } });
    else if (line) this.progress({ ...building, output: { command, line } });
  }
}

/** The progress of a list whose items take about as long as each other. Until one is done, no time is known. */
export function progressOf(step: Progress['step'], total: number): (subject: string, done: number) => Progress {
  const startedAt = Date.now();
  return (subject, done) => {
    const secondsLeft = done > 0 ? Math.ceil((((Date.now() - startedAt) / 1000) * (total - done)) / done) : null;
    return { step, subject, done, total, secondsLeft };
  };
}
