import type { Side } from '@perfbot/results';

const MAX_CHARACTERS = 32 * 1024 ** 2;

/** The job's log, with the time on every line, and each side's part of it as a file for the zip. */
export class JobLog {
  readonly files: Record<string, string> = {};
  readonly #write: (text: string) => void;
  readonly #startedAt: number;
  #characters = 0;

  constructor(write: (text: string) => void, startedAt: number) {
    this.#write = write;
    this.#startedAt = startedAt;
  }

  line(text: string): void {
    const seconds = ((Date.now() - this.#startedAt) / 1000).toFixed(1).padStart(6);
    this.#write(`${seconds}s  ${text}\n`);
  }

  /** The log for what one side's programs print, which alone is limited. */
  of({ label }: Side): (line: string) => void {
    const file = `logs/${label.replace(/[^\w.-]+/g, '_').slice(0, 80)}.txt`;
    return (line) => {
      if (this.#characters > MAX_CHARACTERS) return;
      this.#characters += line.length + label.length + 16;
      const text = this.#characters > MAX_CHARACTERS ? '(The log is full. Further output is left out.)' : line;
      this.files[file] = `${this.files[file] ?? ''}${text}\n`;
      this.line(`[${label}] ${text}`);
    };
  }
}
