import type { PhysicalCore } from '@perfbot/sandbox';

const MOST = { usual: 4, parallel: 16, apart: 8 };
/** Each pair that is measured beside the first needs this much to be free. */
const PAIR_BYTES = 2 * 1024 ** 3;
/** Chips of one kind of core still let a few of them run a little faster. */
const ALIKE = 0.88;

export interface CoreChoice {
  /** Where a benchmark is measured. */
  usual: number[];
  /** Where one that runs threads side by side is. They include the usual ones. */
  parallel: number[];
  /** On each of these a pair can be measured while the others are. Empty where pairs go one at a time. */
  apart: number[];
  /** What no other job may measure on meanwhile. */
  locked: number[];
  /** Where the worker goes. Empty where nothing is left for it. */
  worker: number[];
}

/** Cores of one kind and one thread of each, unless the operator has named some. */
export function chooseCores(topology: PhysicalCore[], named: number[] | null, freeBytes: number): CoreChoice {
  const kind = fastestKind(topology);
  // The last cores, since interrupts favour the first.
  const last = (count: number): number[] => kind.slice(-Math.max(1, count)).flatMap(({ threads }) => threads[0] ?? []);
  const { length } = topology;
  const usual = named ?? last(Math.min(MOST.usual, Math.floor(length / 2)));
  // The worker sleeps while a side runs, so a small machine can lend its core too.
  const several = length > 1 ? last(Math.min(MOST.parallel, Math.max(2, length - 1))) : (kind[0]?.threads ?? []);
  const parallel = named ?? several;
  const pairs = named ? 1 : Math.min(MOST.apart, kind.length, parallel.length, Math.floor(freeBytes / PAIR_BYTES));
  const apart = pairs > 1 ? parallel.slice(-pairs) : [];

  const all = topology.flatMap(({ threads }) => threads);
  const withSiblings = (cores: number[]): number[] =>
    topology.flatMap(({ threads }) => (threads.some((one) => cores.includes(one)) ? threads : []));
  const worker = [withSiblings(parallel), withSiblings(usual), usual]
    .map((taken) => all.filter((one) => !taken.includes(one)))
    .find((left) => left.length > 0);
  return { usual, parallel, apart, locked: named ?? withSiblings(parallel), worker: worker ?? [] };
}

/** For a service's load: the cores of this job that its servers leave free, or else the worker's, or else the servers' own. */
export function generatorCores({ usual, parallel, worker }: CoreChoice): number[] {
  return [parallel.filter((core) => !usual.includes(core)), worker].find((cores) => cores.length > 0) ?? usual;
}

/** A lone prime core is passed over, since threads could not share it. */
function fastestKind(topology: PhysicalCore[]): PhysicalCore[] {
  const kinds = topology
    .toSorted((a, b) => b.speed - a.speed)
    .map((top) => topology.filter(({ speed }) => speed <= top.speed && speed >= ALIKE * top.speed));
  return kinds.find((kind) => kind.length > 1) ?? kinds[0] ?? [];
}
