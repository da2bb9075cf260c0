// Linux's perf, inside a side's sandbox.

import type { Frame } from '@perfbot/contracts';
import { type JobSandbox, type PerfCapability, SYSTEM } from '@perfbot/sandbox';
import type { Count } from '../counters.js';
import { type PerfSample, readPerfScript } from '../readers/perf-script.js';
import { readPerfStat } from '../readers/perf-stat.js';
import { ProfileFolder, runIn, script } from './profile-folder.js';

const HARDWARE_EVENTS = ['instructions', 'branch-misses', 'cache-misses'];
const WORKS = 'task-clock';
// Only user code is sampled, which is all that the kernel lets most users see.
const RECORD = ['record', '--quiet', '--no-buildid', '--no-buildid-cache', '--no-bpf-event'];
const SAMPLING = ['--event', 'cpu-clock:u', '--user-callchains', '--clockid', 'CLOCK_MONOTONIC'];

/** Answers with perf's path, and where it can sample, with a count of each event that it can count. */
const PROBE = `command -v perf >&4 || exit 0
perf ${[...RECORD, ...SAMPLING].join(' ')} --call-graph fp --output "$1" true || exit 0
shift
for event; do perf stat -x ';' --event "$event" true 2>&4; done
exit 0`;

const LIST_STACKS = 'perf script --input "$1/perf.data" --ns --no-inline --fields comm,time,ip,sym,dso > "$1/stacks"';
const MAX_MAPS = 8;

/** perf waits with its counters off, and the runner switches them on descriptors 5 and 6. */
const SWITCHED = 'mkfifo "$1/commands" "$1/answers" && exec 5<>"$1/commands" 6<>"$1/answers" && shift && exec "$@"';

export interface Perf {
  /** Null where it doesn't work. A benchmark's own PATH may not lead to it. */
  path: string | null;
  /** Those that were wanted, and can be counted. */
  events: string[];
  notes: string[];
}

export interface PerfAccess {
  isContainer: boolean;
  capability: PerfCapability | null;
}

function remedyFor(isFound: boolean, { isContainer, capability }: PerfAccess): string {
  const grant = 'set PERFBOT_PROFILE_CAPABILITY on the worker';
  if (!isFound && !isContainer) return 'perf is not installed. Install it (linux-perf on Debian).';
  if (!isFound) return `the image lacks perf. Add it (linux-perf on Debian)${capability ? '' : `, and ${grant}`}.`;
  if (isContainer && !capability) return `containers may not use perf here. To allow it, ${grant}.`;
  const engine = capability === 'PERFMON' ? ' An engine before Docker 23 needs SYS_ADMIN as the capability.' : '';
  return `perf doesn't run here. It needs kernel.perf_event_paranoid at 2 or less, and a build that suits the kernel.${engine}`;
}

/** Finds out what perf can do, and says what it can't. */
export async function probePerf(sandbox: JobSandbox, asked: string[], access: PerfAccess): Promise<Perf> {
  if (!access.isContainer && SYSTEM !== 'Linux')
    return { path: null, events: [], notes: [`No hardware counters or native stacks: ${SYSTEM} has no perf.`] };
  const wanted = asked.length > 0 ? asked : HARDWARE_EVENTS;
  const folder = new ProfileFolder(sandbox);
  await folder.empty();
  const answer = await runIn(sandbox)('Trying perf', script(PROBE, `${folder.path}perf.data`, WORKS, ...wanted));
  const [path = ''] = answer.split('\n');
  const counted = readPerfStat(answer, [WORKS, ...wanted]).map(({ name }) => name);
  if (!counted.includes(WORKS)) {
    const missing = asked.length > 0 ? `No count of ${asked.join(', ')}` : 'No hardware counters';
    const note = `${missing}, only software ones: ${remedyFor(path !== '', access)}`;
    return { path: null, events: [], notes: [note] };
  }
  const events = wanted.filter((event) => counted.includes(event));
  const missing = wanted.filter((event) => !counted.includes(event));
  const note =
    asked.length === 0 && events.length === 0
      ? 'This machine has no hardware counters, so only software ones are given.'
      : `perf can't count ${missing.join(', ')} on this machine. perf list shows what it can.`;
  return { path, events, notes: missing.length > 0 ? [note] : [] };
}

export function countingCommand(
  folder: ProfileFolder,
  { path, events }: Perf,
  command: string[],
  isSwitched: boolean,
): string[] {
  const stat = [path ?? 'perf', 'stat', '-x', ';', '--output', `${folder.path}counts`, '--event', events.join(',')];
  if (!isSwitched) return [...stat, '--', ...command];
  return script(SWITCHED, folder.path, ...stat, '--delay=-1', '--control=fd:5,6', '--', ...command);
}

export async function readCounts(folder: ProfileFolder, events: string[], operations: number): Promise<Count[]> {
  const counts = readPerfStat(await folder.readText('counts'), events);
  return counts.map((count) => ({ ...count, value: count.value / operations }));
}

/** Native code seldom keeps frame pointers, and so needs `dwarf`. Code that a runtime compiles has only those. */
export function samplingCommand(
  folder: ProfileFolder,
  { path }: Perf,
  unwind: 'fp' | 'dwarf',
  hertz: number,
  command: string[],
): string[] {
  const options = ['--call-graph', unwind, '--freq', String(hertz), '--output', `${folder.path}perf.data`];
  return [path ?? 'perf', ...RECORD, ...SAMPLING, ...options, '--', ...command];
}

export async function readSamples(
  folder: ProfileFolder,
  frameOfSymbol?: (symbol: string) => Frame,
): Promise<PerfSample[]> {
  await folder.run("Reading perf's samples", script(LIST_STACKS, folder.path));
  const maps = new Map<string, string>();
  for (const name of (await folder.list('perf-*.map')).slice(0, MAX_MAPS)) maps.set(name, await folder.readText(name));
  return readPerfScript(await folder.readText('stacks'), maps, frameOfSymbol);
}
