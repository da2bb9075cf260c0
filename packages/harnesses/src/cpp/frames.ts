import { posix } from 'node:path';
import { type Frame, frameOf } from '@perfbot/contracts';
import type { NativeFrame } from '../common/native/sampler.js';

const CALLER = /^perfbot::.*CallBenchmark/;
const RUNNER = /^perfbot(::|_)/;
/** It holds the repository's static libraries too, and its name says nothing to their reader. */
const SNIPPET_PROGRAM = 'perfbot_snippet';
const LIBRARY = /^benchmark::|^\[libbenchmark/;
const THREAD_ENTRY = /^(\[|_*(GI_)?_*clone3?$|start_thread$|execute_native_thread_routine$|std::(thread::|__invoke))/;
/** The standard library's and the compiler's, whose inlined time belongs to the caller. */
const SYSTEM_HEADER = /\/include\/(.*\/)?c\+\+\/|\/lib\/(gcc|clang)\/|\/include\/(.*\/)?bits\/|\/benchmark\/\w+\.h$/;

/** Without its return type, parameters and template arguments, so that overloads and instances are one function. */
export function shortName(symbol: string): string {
  const operators: string[] = [];
  let name = symbol
    .replace(/\(anonymous namespace\)::|\[abi:\w+\]/g, '')
    .replace(
      /\boperator(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?| (new|delete)(\[\])?| [\w:]+)/g,
      (one) => `@${operators.push(one)}`,
    );
  for (let before = ''; before !== name; ) [before, name] = [name, name.replace(/<[^<>()]*>|\([^<>()]*\)/g, '')];
  const last =
    name
      .replace(/ (const|volatile|&&?)(?=::| |$)|#\d+(?=\})/g, '')
      .trim()
      .split(' ')
      .at(-1) ?? '';
  return last.replace(/@(\d+)/g, (_, number) => operators[number - 1] ?? '') || symbol;
}

export function userFrames(stack: NativeFrame[]): Frame[] {
  const frames = stack.map((frame) => ({ ...frame, name: shortName(frame.name) }));
  const caller = frames.findLastIndex(({ name }) => CALLER.test(name));
  const below = frames.slice(
    caller >= 0
      ? caller + 1
      : Math.max(
          0,
          frames.findIndex(({ name }) => !THREAD_ENTRY.test(name)),
        ),
  );
  if (below.some(({ name }) => RUNNER.test(name))) return [];
  return (
    below
      .filter(({ name, source, isInlined }) => !LIBRARY.test(name) && !(isInlined && SYSTEM_HEADER.test(source)))
      // A link for another layout, and a library's version, are no part of what a function is.
      .map((frame) => ({ ...frame, file: frame.file.replace(/\.perfbot$|(?<=\.so)[.\d]+$/, '') }))
      .map(({ name, file, source }) => frameOf(name, file === SNIPPET_PROGRAM ? posix.basename(source) : file))
  );
}
