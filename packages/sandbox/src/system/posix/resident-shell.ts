import { randomUUID } from 'node:crypto';
import type { SpawnOptions } from '../../sandbox.js';
import { RUN_ARGUMENTS, withVariables } from './channel-command.js';

// Arguments arrive as data, a line at a time: + continues one, = ends it, and ! runs them. A line without the mark is a
// request that the last program left unread. Both streams then get the mark and the status, after the program's last byte.
const SCRIPT = `_mark=$1 _word=; set --
while IFS= read -r _line; do
  case $_line in
    "$_mark+"*) _word="$_word\${_line#"$_mark"?}
";;
    "$_mark="*) set -- "$@" "$_word\${_line#"$_mark"?}"; _word=;;
    "$_mark!") ${RUN_ARGUMENTS}; set --
      printf '\\001%s%03d' "$_mark" $_status >&2; printf '\\001%s%03d' "$_mark" $_status;;
  esac
done`;
const STATUS_DIGITS = 3;

/** One of the shell's two streams. It passes on a program's bytes as they come, up to the mark of its end. */
function readUntil(
  end: Buffer,
  onBytes: (bytes: Buffer) => void,
  onEnd: (status: number) => void,
): (chunk: Buffer) => void {
  let held: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    const whole = bytes.indexOf(end);
    const last = bytes.lastIndexOf(end.subarray(0, 1));
    const mayBegin = last >= 0 && end.subarray(0, bytes.length - last).equals(bytes.subarray(last));
    const cut = whole >= 0 ? whole : mayBegin ? last : bytes.length;
    held = bytes.subarray(cut);
    if (cut > 0) onBytes(bytes.subarray(0, cut));
    if (held.length >= end.length + STATUS_DIGITS)
      onEnd(Number(held.toString('latin1', end.length, end.length + STATUS_DIGITS)));
  };
}

/**
 * The driver's end of a shell that runs one program after another. An engine takes longer to start a process in a
 * container than Node takes to boot, and a comparison starts dozens.
 */
export class ResidentShell {
  readonly #mark = randomUUID();
  readonly command = ['sh', '-c', SCRIPT, 'perfbot', this.#mark];
  #readers: Partial<Record<'stdout' | 'stderr', (chunk: Buffer) => void>> = {};

  /** `request` is for the shell's input. `status` never settles if the shell dies first. */
  run(command: string[], { env, onChannel, onOutput }: SpawnOptions): { request: string; status: Promise<number> } {
    const lines = withVariables(command, env).flatMap((word) =>
      word.split('\n').map((line, index, all) => `${index < all.length - 1 ? '+' : '='}${line}`),
    );
    const endOf = (stream: 'stdout' | 'stderr', onBytes: (bytes: Buffer) => void): Promise<number> =>
      new Promise((resolve) => {
        this.#readers[stream] = readUntil(Buffer.from(`\x01${this.#mark}`), onBytes, (status) => {
          this.#readers[stream] = undefined;
          resolve(status);
        });
      });
    return {
      request: `\n${[...lines, '!'].map((line) => `${this.#mark}${line}\n`).join('')}`,
      status: Promise.all([endOf('stdout', onChannel), endOf('stderr', onOutput)]).then(([status]) => status),
    };
  }

  receive(stream: 'stdout' | 'stderr', chunk: Buffer): void {
    this.#readers[stream]?.(chunk);
  }
}
