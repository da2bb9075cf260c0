// Linux's perf, inside a side's box.
import { type Count, type PerfSample, readPerfScript, readPerfStat } from '@perfbot/profile';
import type { PerfCapability } from '@perfbot/sandbox';
import type { Stage } from '../stage.js';
import { type Errand, emptyFolder, errandIn, FOLDER, pathOf, readText, shell } from './errand.js';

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

/** perf waits with its counters off, and the runner switches them on descriptors 5 and 6. */
const SWITCHED = 'mkfifo "$1/commands" "$1/answers" && exec 5<>"$1/commands" 6<>"$1/answers" && shift && exec "$@"';

export interface Perf {
  /** Null where it doesn't work. A benchmark's own PATH may not lead to it. */
  path: string | null;
  /** Those that were wanted, and can be counted. */
  events: string[];
  notes: string[];
}

export interface Surroundings {
  isContainer: boolean;
  capability: PerfCapability | null;
}

function remedyFor(isFound: boolean, { isContainer, capability }: Surroundings): string {
  const grant = 'set PERFBOT_PROFILE_CAPABILITY on the worker';
  if (!isFound && !isContainer) return 'perf is not installed. Install it (linux-perf on Debian).';
  if (!isFound) return `the image lacks perf. Add it (linux-perf on Debian)${capability ? '' : `, and ${grant}`}.`;
  if (isContainer && !capability) return `containers may not use perf here. To allow it, ${grant}.`;
  const engine = capability === 'PERFMON' ? ' An engine before Docker 23 needs SYS_ADMIN as the capability.' : '';
  return `perf doesn't run here. It needs kernel.perf_event_paranoid at 2 or less, and a build that suits the kernel.${engine}`;
}

/** Finds out what perf can do, and says what it can't. */
export async function probePerf(stage: Stage, asked: string[], surroundings: Surroundings): Promise<Perf> {
  const wanted = asked.length > 0 ? asked : HARDWARE_EVENTS;
  await emptyFolder(stage);
  const answer = await errandIn(stage)('Trying perf', shell(PROBE, pathOf(stage, 'perf.data'), WORKS, ...wanted));
  const [path = ''] = answer.split('\n');
  const counted = readPerfStat(answer, [WORKS, ...wanted]).map(({ name }) => name);
  if (!counted.includes(WORKS)) {
    const missing = asked.length > 0 ? `No count of ${asked.join(', ')}` : 'No hardware counters';
    const note = `${missing}, only software ones: ${remedyFor(path !== '', surroundings)}`;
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
  stage: Stage,
  { path, events }: Perf,
  command: string[],
  isSwitched: boolean,
): string[] {
  const stat = [path ?? 'perf', 'stat', '-x', ';', '--output', pathOf(stage, 'counts'), '--event', events.join(',')];
  if (!isSwitched) return [...stat, '--', ...command];
  return shell(SWITCHED, pathOf(stage), ...stat, '--delay=-1', '--control=fd:5,6', '--', ...command);
}

export async function readCounts(stage: Stage, events: string[], operations: number): Promise<Count[]> {
  const counts = readPerfStat(await readText(stage, 'counts'), events);
  return counts.map((count) => ({ ...count, value: count.value / operations }));
}

/** Native code seldom keeps frame pointers, and so needs `dwarf`. Code that a runtime compiles has only those. */
export function samplingCommand(
  stage: Stage,
  { path }: Perf,
  unwind: 'fp' | 'dwarf',
  hertz: number,
  command: string[],
): string[] {
  const output = ['--output', pathOf(stage, 'perf.data')];
  return [
    path ?? 'perf',
    ...RECORD,
    ...SAMPLING,
    '--call-graph',
    unwind,
    '--freq',
    String(hertz),
    ...output,
    '--',
    ...command,
  ];
}

export async function readSamples(stage: Stage, errand: Errand = errandIn(stage)): Promise<PerfSample[]> {
  const script = 'perf script --input "$1/perf.data" --ns --no-inline --fields comm,time,ip,sym,dso > "$1/stacks"';
  await errand("Reading perf's samples", shell(script, pathOf(stage)));
  const maps = new Map<string, string>();
  for (const { path } of await stage.scratch.list([`${FOLDER}/perf-*.map`])) {
    const name = path.slice(FOLDER.length + 1);
    if (maps.size < 8) maps.set(name, await readText(stage, name));
  }
  return readPerfScript(await readText(stage, 'stacks'), maps);
}
