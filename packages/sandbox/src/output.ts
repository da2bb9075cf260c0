import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

const TAIL_BYTES = 256 * 1024;
const MAX_LINE_LENGTH = 10_000;

/** A program's output: its start goes to the log in whole lines, and its end is kept to explain a failure. */
export class Output {
  readonly #decoder = new StringDecoder('utf8');
  readonly #onLine: (line: string) => void;
  #bytesToLog: number;
  #partialLine = '';
  #tail: Buffer[] = [];
  #tailBytes = 0;

  constructor(onLine: (line: string) => void, bytesToLog: number) {
    this.#onLine = onLine;
    this.#bytesToLog = bytesToLog;
  }

  add(bytes: Buffer): void {
    this.#tail.push(bytes);
    this.#tailBytes += bytes.length;
    if (this.#tailBytes > 2 * TAIL_BYTES) {
      this.#tail = [Buffer.concat(this.#tail).subarray(-TAIL_BYTES)];
      this.#tailBytes = TAIL_BYTES;
    }
    if (this.#bytesToLog <= 0) return;
    const lines = (this.#partialLine + this.#decoder.write(bytes.subarray(0, this.#bytesToLog))).split(/\r?\n/);
    this.#partialLine = lines.pop() ?? '';
    for (const line of lines) this.#onLine(stripVTControlCharacters(line));
    this.#bytesToLog -= bytes.length;
    if (this.#bytesToLog <= 0 || this.#partialLine.length > MAX_LINE_LENGTH) this.flush();
    if (this.#bytesToLog <= 0) this.#onLine('(The rest of this output is left out.)');
  }

  flush(): void {
    if (this.#partialLine !== '') this.#onLine(stripVTControlCharacters(this.#partialLine));
    this.#partialLine = '';
  }

  get tail(): string {
    return stripVTControlCharacters(Buffer.concat(this.#tail).toString());
  }
}
