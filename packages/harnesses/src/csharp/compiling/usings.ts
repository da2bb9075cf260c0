import type { CompileError } from './csc.js';

const within = (parent: string, names: string): string[] => names.split(' ').map((name) => `${parent}.${name}`);

/** What a new project has without asking, and what every benchmark needs. */
export const FIRST_USINGS = [
  'System',
  ...within('System', 'Collections.Generic IO Linq Net.Http Threading Threading.Tasks'),
  ...within('BenchmarkDotNet', 'Attributes Running'),
];

/** Added only when a name is missing, since each one may make another name ambiguous. The likelier come first. */
export const FURTHER_USINGS = [
  ...within('BenchmarkDotNet', 'Configs Jobs Engines Diagnosers Columns Order Environments Exporters Reports'),
  'Perfolizer.Horology',
  ...within('System', 'Text Runtime.CompilerServices Runtime.InteropServices Buffers Buffers.Binary Buffers.Text'),
  ...within('System', 'Collections Collections.Concurrent Collections.Frozen Collections.Immutable Diagnostics'),
  ...within('System', 'Diagnostics.CodeAnalysis Globalization Numerics Reflection Security.Cryptography Net'),
  ...within('System', 'Text.Json Text.Json.Serialization Text.RegularExpressions Text.Unicode Threading.Channels'),
  ...within(
    'System',
    'IO.Compression Linq.Expressions Runtime.Intrinsics Runtime.Intrinsics.X86 Runtime.Intrinsics.Arm',
  ),
];

const MISSING_NAME = ['CS0103', 'CS0122', 'CS0246', 'CS1061', 'CS0305', 'CS0308'];
const AMBIGUOUS_NAME = 'CS0104';

export const lacksName = (errors: CompileError[]): boolean => errors.some(({ code }) => MISSING_NAME.includes(code));

/** The added namespaces that made a name ambiguous. Of two added ones, the later gives way. */
export function clashingUsings(errors: CompileError[], added: string[], source: string): string[] {
  const written = new Set([...source.matchAll(/\busing\s+([\w.]+)\s*;/g)].map(([, name]) => name));
  return errors
    .filter(({ code }) => code === AMBIGUOUS_NAME)
    .flatMap(({ message }) => {
      const [, ...rivals] = [...message.matchAll(/'([^'<]+)[^']*'/g)].map(([, name]) => name?.replace(/\.[^.]+$/, ''));
      return added.findLast((name) => rivals.includes(name) && !written.has(name)) ?? [];
    });
}
