import type { Files, Profile, Role, Rule } from '@perfbot/contracts';
import { sum } from '@perfbot/stats';
import type { ComparedSide } from '@perfbot/timing';
import { longestFunctions, type Uncertainty, wholeOf } from '../changes.js';
import { compareCounts } from '../counters.js';
import { explainChange } from '../explain-change.js';
import { differentialGraph, flameGraph } from '../flame-graph.js';
import { type Recording, scaledTo } from '../recording.js';
import { speedscopeFile } from '../speedscope.js';
import type { ProfileTotal } from './profile-total.js';
import type { ProfileData, ProfileSubject } from './subject.js';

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

interface SampledSide {
  role: Role;
  label: string;
  recordings: Recording[];
  /** What an operation took under the profiler. */
  profiledNs: number;
}

/** Turns what was gathered into the report's entry, and the files in `folder` of the zip. */
export function summariseProfile(
  subject: ProfileSubject,
  data: ProfileData,
  total: ProfileTotal,
  rule: Rule,
  folder: string,
): Summary {
  const files: Files = {};
  const add = (name: string, content: string): string => {
    files[`${folder}/${name}`] = content;
    return `${folder}/${name}`;
  };
  const row = total.kind === 'timed' ? total.row : null;
  const name = row?.name ?? subject.name;
  const sides = subject.sides.flatMap(({ role, side: { label } }): SampledSide[] => {
    const recordings = data.recordings[role].filter(({ samples }) => samples > 0);
    if (sum(recordings.map(({ samples }) => samples)) < LEAST_SAMPLES) return [];
    const ns = row?.[role];
    return [
      {
        role,
        label,
        profiledNs: wholeOf(recordings),
        recordings: ns ? recordings.map((one) => scaledTo(one, ns)) : recordings,
      },
    ];
  });
  const isThin = ({ role }: ComparedSide): boolean =>
    data.recordings[role].length > 0 && !sides.some((side) => side.role === role);

  const profile: Profile = {
    name,
    profiler: sides.length > 0 ? data.profiler : null,
    functions: [],
    counters: compareCounts(data.counts.base, data.counts.head, rule.changeBound),
    graphs: { base: null, head: null, differential: null },
    raw: { base: null, head: null },
    notes: [...new Set(data.notes), ...(subject.sides.some(isThin) ? [FEW_SAMPLES] : [])],
  };
  for (const side of sides) {
    profile.graphs[side.role] = add(`${side.role}.html`, flameGraph(name, side));
    profile.raw[side.role] = add(
      `${side.role}.speedscope.json`,
      speedscopeFile(`${name} · ${side.label}`, side.recordings),
    );
  }

  const [first, second] = sides;
  if (first && total.kind === 'none') profile.notes.push(MANY_BENCHMARKS);
  else if (first && second) {
    const uncertainty = uncertaintyOf(total, rule);
    const { functions: changed, notes } = explainChange(
      first.recordings,
      second.recordings,
      uncertainty,
      second.profiledNs - first.profiledNs,
    );
    profile.notes.push(...notes);
    profile.functions = changed.slice(0, MAX_FUNCTIONS);
    profile.graphs.differential = add('differential.html', differentialGraph(name, first, second, changed));
  } else if (first) profile.functions = longestFunctions(first.recordings, first.role).slice(0, MAX_FUNCTIONS);
  return { profile, files };
}

function uncertaintyOf(total: ProfileTotal, { changeBound }: Rule): Uncertainty {
  if (total.kind !== 'timed') return { scale: [1, 1], changeBound, confirmedNs: null };
  const { ratio, interval, verdict, base, head } = total.row;
  return {
    scale: ratio && interval ? [interval[0] / ratio, interval[1] / ratio] : [1 / WIDEST_GUESS, WIDEST_GUESS],
    changeBound,
    confirmedNs: (verdict === 'worse' || verdict === 'better') && base !== null && head !== null ? head - base : null,
  };
}
