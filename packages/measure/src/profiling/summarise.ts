import {
  changedFunctions,
  compareCounts,
  differentialGraph,
  flameGraph,
  longestFunctions,
  type Recording,
  scaledTo,
  speedscopeFile,
  type Uncertainty,
} from '@perfbot/profile';
import type { Files, Profile, Rule } from '@perfbot/results';
import { sum } from '@perfbot/stats';
import type { Role } from '../timing/pair.js';
import type { Harvest, Subject } from './subject.js';
import type { Yardstick } from './yardstick.js';

const MAX_FUNCTIONS = 20;
const LEAST_SAMPLES = 20;
/** Where the timing has no interval, it may be off by this factor. */
const WIDEST_GUESS = 1.25;

const FEW_SAMPLES = 'Too few samples fell in its own code for a profile. It may be empty, or very short.';
const MANY_BENCHMARKS =
  "One launch runs several benchmarks, so each graph is of a whole launch, and the two can't be compared. Have the command run only one.";

export interface Summary {
  profile: Profile;
  files: Files;
}

interface Side {
  role: Role;
  label: string;
  recordings: Recording[];
}

/** Turns what was gathered into the report's entry, and the files in `folder` of the zip. */
export function summarise(
  subject: Subject,
  harvest: Harvest,
  yardstick: Yardstick,
  rule: Rule,
  folder: string,
): Summary {
  const files: Files = {};
  const add = (name: string, content: string): string => {
    files[`${folder}/${name}`] = content;
    return `${folder}/${name}`;
  };
  const row = yardstick.kind === 'timed' ? yardstick.row : null;
  const name = row?.name ?? subject.name;
  const sides = subject.cast.flatMap(({ role, stage }): Side[] => {
    const recordings = harvest.recordings[role].filter(({ samples }) => samples > 0);
    if (sum(recordings.map(({ samples }) => samples)) < LEAST_SAMPLES) return [];
    const ns = row?.[role];
    return [
      { role, label: stage.side.label, recordings: ns ? recordings.map((one) => scaledTo(one, ns)) : recordings },
    ];
  });
  const isThin = ({ role }: Subject['cast'][number]): boolean =>
    harvest.recordings[role].length > 0 && !sides.some((side) => side.role === role);

  const profile: Profile = {
    name,
    profiler: sides.length > 0 ? harvest.profiler : null,
    functions: [],
    counters: compareCounts(harvest.counts.base, harvest.counts.head, rule.changeBound),
    graphs: { base: null, head: null, differential: null },
    raw: { base: null, head: null },
    notes: [...new Set(harvest.notes), ...(subject.cast.some(isThin) ? [FEW_SAMPLES] : [])],
  };
  for (const side of sides) {
    profile.graphs[side.role] = add(`${side.role}.html`, flameGraph(name, side));
    profile.raw[side.role] = add(
      `${side.role}.speedscope.json`,
      speedscopeFile(`${name} · ${side.label}`, side.recordings),
    );
  }

  const [first, second] = sides;
  if (first && yardstick.kind === 'none') profile.notes.push(MANY_BENCHMARKS);
  else if (first && second) {
    const changed = changedFunctions(first.recordings, second.recordings, uncertaintyOf(yardstick, rule));
    profile.functions = changed.slice(0, MAX_FUNCTIONS);
    profile.graphs.differential = add('differential.html', differentialGraph(name, first, second, changed));
  } else if (first) profile.functions = longestFunctions(first.recordings, first.role).slice(0, MAX_FUNCTIONS);
  return { profile, files };
}

function uncertaintyOf(yardstick: Yardstick, { changeBound }: Rule): Uncertainty {
  if (yardstick.kind !== 'timed') return { scale: [1, 1], changeBound };
  const { ratio, interval } = yardstick.row;
  return {
    scale: ratio && interval ? [interval[0] / ratio, interval[1] / ratio] : [1 / WIDEST_GUESS, WIDEST_GUESS],
    changeBound,
  };
}
