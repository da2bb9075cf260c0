import { randomUUID } from 'node:crypto';
import { StepError } from '@perfbot/contracts';
import { capture, type StepSandbox } from '@perfbot/sandbox';
import { SDK_VARIABLES, type Sdk } from '../sdk.js';

export interface CompileError {
  /** Where the compiler names a place: the file's name without its folder, and a line counted from 1. */
  file: string | null;
  line: number;
  column: number;
  code: string;
  message: string;
}

const OPTIONS = ['-nologo', '-noconfig', '-nostdlib', '-utf8output', '-warn:0', '-langversion:preview', '-unsafe'];
const MAX_QUOTED = 8;
const MAX_LINE_LENGTH = 200;

/** Calls the SDK's compiler directly, which needs no project and no restore. Resolves with its errors. */
export async function csc(sandbox: StepSandbox, sdk: Sdk, args: string[]): Promise<CompileError[]> {
  // Windows would take no command line as long as the references make it.
  const file = await sandbox.write(`csc-${randomUUID()}.rsp`, args.join('\n'));
  const command = ['dotnet', 'exec', `${sdk.folder}/Roslyn/bincore/csc.dll`, ...OPTIONS, `@${file}`];
  const { output, status } = await capture(sandbox, { command, env: SDK_VARIABLES });
  const errors = parseErrors(output);
  if (errors.length === 0 && status !== 0) throw new StepError('The compiler failed.', output.slice(0, 2000));
  return errors;
}

function parseErrors(output: string): CompileError[] {
  return [...output.matchAll(/^(?:(.+?)\((\d+),(\d+)\): )?error (\w+): (.*)$/gm)].map(
    ([, path, line = 0, column = 0, code = '', message = '']) => ({
      file: path?.split(/[\\/]/).at(-1) ?? null,
      line: Number(line),
      column: Number(column),
      code,
      message,
    }),
  );
}

/** The errors in the compiler's words, each with the line of `source` that it is about. */
export function quoteErrors(errors: CompileError[], sourceName: string, source: string): string {
  const lines = source.split(/\r\n|[\n\r\u0085\u2028\u2029]/);
  const quoted = errors
    .toSorted((a, b) => a.line - b.line || a.column - b.column)
    .map(({ file, line, column, code, message }) => {
      if (file !== sourceName) return `error ${code}: ${message}`;
      const text = lines[line - 1]?.trim().slice(0, MAX_LINE_LENGTH);
      return `${file}(${line},${column}): error ${code}: ${message}${text ? `\n    ${text}` : ''}`;
    });
  const distinct = [...new Set(quoted)];
  const more = distinct.length > MAX_QUOTED ? [`… and ${distinct.length - MAX_QUOTED} more`] : [];
  return [...distinct.slice(0, MAX_QUOTED), ...more].join('\n');
}
