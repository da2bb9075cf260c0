// Names the functions at places in an ELF file, with binutils in the sandbox.
import { posix } from 'node:path';
import { type Frame, frameOf } from '@perfbot/contracts';
import type { SampledLaunch } from '../../harness.js';
import { CodeMap } from '../code-map.js';

/** Its `file` is the name of the executable or library. A function with no symbol is named after that, in brackets. */
export interface NativeFrame extends Frame {
  /** The path of its source, where there is debugging information. Otherwise it is empty, and no inlined call shows. */
  source: string;
  isInlined: boolean;
}

/** Each address is an argument. */
const MOST_ADDRESSES = 20_000;
const TABLES = `exec >&4; [ -f "$1" ] || exit 0; export LC_ALL=C; readelf -lW "$1"
for table in '' -D; do nm $table -C -S --defined-only "$1" | grep '^[^ ]* [^ ]* [tTwWi] '; done; exit 0`;
const LINES = 'exec addr2line -a -f -i -C -e "$@" >&4';

const SEGMENT = /^ +LOAD +(0x\w+) (0x\w+) 0x\w+ (0x\w+)/gm;
const SYMBOL = /^([\da-f]+) ([\da-f]+) \w (.+)$/gm;
/** What compilers add to a name, and vary from build to build. */
const DECORATION = / \[clone .*|(\.(constprop|isra|part|lto_priv|llvm|cold)(\.\d+)?)+$|::h[\da-f]{16}\b.*|@.*/;

const plain = (name: string): string => name.replace(DECORATION, '');

/** For each offset in the file, its function and then the calls that were inlined there. */
export async function readSymbols(
  path: string,
  offsets: number[],
  run: SampledLaunch['run'],
): Promise<Map<number, NativeFrame[]>> {
  const file = posix.basename(path).replace(/^\[|\]$/g, '');
  const ask = (script: string, ...args: string[]): Promise<string> =>
    run(`Reading the symbols of ${file}`, ['sh', '-c', script, 'perfbot', path, ...args]);
  const tables = path.startsWith('/') ? await ask(TABLES) : '';
  const segments = [...tables.matchAll(SEGMENT)].map(([, ...fields]) => fields.map(Number));
  // addr2line would give a function with no symbol the name of the one before it.
  const functions = new CodeMap(
    [...tables.matchAll(SYMBOL)].map(([, start = '', size = '', name = '']) => ({
      start: Number.parseInt(start, 16),
      size: Number.parseInt(size, 16),
      frame: frameOf(plain(name), file),
    })),
  );
  const addresses = offsets.map((offset) => {
    const [start = 0, address = 0] = segments.find(([at = 0, , size = 0]) => offset >= at && offset < at + size) ?? [];
    return offset - start + address;
  });
  const asked = addresses.slice(0, MOST_ADDRESSES).map((address) => address.toString(16));
  const blocks = segments.length > 0 ? (await ask(LINES, ...asked)).split(/^0x[\da-f]+\n/m).slice(1) : [];

  return new Map(
    offsets.map((offset, index) => {
      const [outer, ...inlined] = [...(blocks[index] ?? '').matchAll(/(.*)\n(.*):.*\n/g)]
        .map(([, name = '', source = '']) => ({ name: plain(name), source: source === '??' ? '' : source }))
        .reverse();
      const own = functions.find(addresses[index] ?? 0) ?? frameOf(`[${file}]`, '');
      const calls = inlined.map(({ name, source }) => ({ ...frameOf(name, file), source, isInlined: true }));
      return [offset, [{ ...own, source: outer?.source ?? '', isInlined: false }, ...calls]];
    }),
  );
}
