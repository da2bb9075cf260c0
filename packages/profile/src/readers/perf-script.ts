import { type Frame, frameOf, type StackSample } from '@perfbot/contracts';
import { CodeMap } from '@perfbot/harnesses';

export interface PerfSample extends StackSample {
  /** The name of the thread or process. */
  command: string;
}

const HEADING = /^(.*) (\d+\.\d+): *$/;
const FRAME = /^\t *([\da-f]+) (.*)\)$/;
/** What compilers add to a name, and vary from build to build. */
const DECORATION = /(\.(constprop|isra|part|lto_priv|llvm)\.\d+|\.cold(\.\d+)?)+$|::h[\da-f]{16}$|@@?GLIBC\w*_[\d.]+$/;
const ENTRY = /^(_start|__libc_start_\w+|(__GI_)?_*clone3?|start_thread|thread_start)$/;
const MAX_ENTRY_FRAMES = 5;
const MAX_LINE = 20_000;

/**
 * Reads `perf script --fields comm,time,ip,sym,dso`. `perfMaps` are a runtime's lists of compiled methods, by the name of
 * their file, such as `perf-12.map`.
 */
export function readPerfScript(
  text: string,
  perfMaps = new Map<string, string>(),
  frameOfSymbol = (symbol: string): Frame => frameOf(symbol, ''),
): PerfSample[] {
  const maps = new Map([...perfMaps].map(([name, map]) => [name, readPerfMap(map, frameOfSymbol)]));
  const known = new Map<string, Frame | null>();
  const samples: PerfSample[] = [];
  for (const line of text.split('\n')) {
    if (line.length > MAX_LINE) continue;
    if (line.startsWith('\t')) {
      if (!known.has(line)) known.set(line, readFrame(line, maps));
      const [frame, frames] = [known.get(line), samples.at(-1)?.frames];
      // A run of frames that have no names says no more than one does.
      if (frame && !(frame.name.startsWith('[') && frames?.at(-1)?.name === frame.name)) frames?.push(frame);
    } else {
      const [, command, seconds] = HEADING.exec(line) ?? [];
      if (command !== undefined) samples.push({ command: command.trim(), atNs: Number(seconds) * 1e9, frames: [] });
    }
  }
  for (const { frames } of samples) {
    // Where unwinding went astray, it ends in addresses that belong to nothing.
    if (frames.length > 1 && frames.at(-1)?.name === '[unknown]') frames.pop();
    if (frames.length === 0) frames.push({ name: '[unknown]', file: '' });
    frames.reverse();
    // Unwinding reaches the C library's first frames in some launches and not in others, which would split the graph.
    const main = frames.findIndex(({ name }) => name === 'main');
    const first = frames.findIndex(({ name }) => !ENTRY.test(name));
    frames.splice(0, Math.max(0, main < MAX_ENTRY_FRAMES ? main : 0, first));
  }
  return samples;
}

function readFrame(line: string, maps: Map<string, CodeMap>): Frame | null {
  const [, address, rest] = FRAME.exec(line) ?? [];
  if (address === undefined || rest === undefined) return null;
  const split = Math.max(rest.lastIndexOf(' (/'), rest.lastIndexOf(' (['));
  const [symbol, path] =
    split < 0 ? [rest.replace(/ \([^(]*$/, ''), ''] : [rest.slice(0, split), rest.slice(split + 2)];
  const binary = path.slice(path.lastIndexOf('/') + 1).replace(/ \(deleted\)$|^\[|(\.kallsyms)?\]$/g, '');
  const method = maps.get(binary)?.find(Number.parseInt(address, 16));
  if (method) return method;
  // The number in a map's name is a process's, and would tell the sides apart.
  const file = /^(perf-\d+\.map|memfd:.*|anon)$/.test(binary) ? 'generated code' : binary;
  return symbol === '[unknown]' ? frameOf(`[${file || 'unknown'}]`, '') : frameOf(symbol.replace(DECORATION, ''), file);
}

function readPerfMap(text: string, frameOfSymbol: (symbol: string) => Frame): CodeMap {
  return new CodeMap(
    text.split('\n').flatMap((line) => {
      const [, start = '', size = '', name] = /^(?:0x)?([\da-f]+) ([\da-f]+) (.+)$/i.exec(line) ?? [];
      if (name === undefined) return [];
      return [{ start: Number.parseInt(start, 16), size: Number.parseInt(size, 16), frame: frameOfSymbol(name) }];
    }),
  );
}
