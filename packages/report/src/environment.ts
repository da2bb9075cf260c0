import { type Machine, type Report, type Result, resultsOf, type Side } from '@perfbot/contracts';
import { groupBy } from '@perfbot/stats';
import { listOf } from './english.js';
import { formatDuration } from './format-duration.js';
import type { Fact, Quoting } from './quoting.js';
import { isAgainstItself, isExact } from './rows.js';
import { suiteFacts } from './suite-facts.js';

const MAX_LISTED = 8;

function describeMachine(machine: Machine, { sentence }: Quoting): string {
  const { cpu, architecture, logicalCores, physicalCores, memoryBytes, pinnedCores, parallelCores } = machine;
  const cores = `${logicalCores} logical and ${physicalCores} physical core${physicalCores === 1 ? '' : 's'}`;
  const memory = `${Number((memoryBytes / 2 ** 30).toFixed(1))} GiB`;
  const pinning =
    pinnedCores.length === 0
      ? 'not pinned'
      : `pinned to core${pinnedCores.length === 1 ? '' : 's'} ${listOf(pinnedCores, String, MAX_LISTED)}`;
  const parallel = parallelCores ? `, or to ${listOf(parallelCores, String, MAX_LISTED)} for parallel work` : '';
  return `${sentence(cpu)} (${machine.isEmulated ? 'emulating ' : ''}${sentence(architecture)}), ${cores}, ${memory}; ${pinning}${parallel}`;
}

function describeSystem({ sandbox, system, image, kernel }: Machine, { name, sentence }: Quoting): string {
  // A job that fails early has not read it.
  const release = system === 'unknown' ? 'An unknown release' : sentence(system);
  if (sandbox === 'process') return `${release}, kernel ${name(kernel)}; no container`;
  const origin = image === null ? "the container's image" : `the image ${name(image)}`;
  return `${release} from ${origin}, on the worker's kernel ${name(kernel)}`;
}

function describeTurns(report: Report, { name }: Quoting): string {
  const names = new Set(resultsOf(report).flatMap((result) => (result.tookTurns ? result.name : [])));
  return names.size > 0 ? `Both sides ran at once, and took turns, in ${listOf([...names], name, MAX_LISTED)}` : '';
}

export function environmentFacts(report: Report, quoting: Quoting): Fact[] {
  return [
    ...suiteFacts(report, quoting),
    { label: 'Machine', text: describeMachine(report.machine, quoting) },
    { label: 'System', text: describeSystem(report.machine, quoting) },
    { label: 'Runtime', text: listOf([...new Set(report.runtime)], quoting.sentence, MAX_LISTED) },
    { label: 'Method', text: describeTurns(report, quoting) },
  ].filter(({ text }) => text !== '');
}

/** Each commit once, the first one first. A report that failed early may name them only in its failures. */
export function sidesOf(report: Report): Side[] {
  const compared = report.comparisons.flatMap(({ base, head }) => (base ? [base, head] : [head]));
  const all = [...compared, ...report.failures.flatMap((failure) => failure.sides)];
  return [...groupBy(all, ({ commit }) => commit).values()].map(([first]) => first);
}

function percent(share: number): string {
  return `${Number((share * 100).toFixed(2))}%`;
}

function describeReach(results: Result[]): string {
  const shares = results.flatMap((result) => (isExact(result) ? [] : (result.smallestChange ?? [])));
  const rounded = shares.map((share) => Number(share.toPrecision(2))).sort((a, b) => a - b);
  const [least, most] = [rounded[0], rounded.at(-1)];
  if (least === undefined || most === undefined) return '';
  const amount = least === most ? percent(least) : `${percent(least)} to ${percent(most)}, depending on the benchmark`;
  return `The smallest change that this run could have shown is ${amount}.`;
}

/** How to read the ratios, and how long the job took. */
export function legend(report: Report, showsIntervals: boolean): string {
  const { confidence, changeBound, sameBound } = report.rule;
  const took = `Took ${formatDuration(report.seconds)}.`;
  if (!report.comparisons.some(({ base, results }) => base !== null && results.length > 0)) return took;
  const compared = resultsOf(report).filter(({ base, head }) => base !== null && head !== null);
  if (compared.length > 0 && compared.every(isExact)) return `The values are exact. ${took}`;
  return [
    isAgainstItself(report) ? 'Both sides are the same commit, so any difference is noise.' : '',
    showsIntervals ? `In brackets: the ratio's ${percent(confidence)} interval.` : '',
    `A change needs the whole interval beyond ${percent(changeBound)}, and "same" needs it within ${percent(sameBound)}.`,
    compared.some(({ threshold }) => threshold !== null)
      ? 'Some metrics are exact, or have a threshold of their own.'
      : '',
    describeReach(compared),
    took,
  ]
    .filter(Boolean)
    .join(' ');
}
