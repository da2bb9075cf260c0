import { createHash } from 'node:crypto';
import { type Effect, effectOf } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import type { Config } from '@perfbot/config';
import type { Report, Result } from '@perfbot/contracts';
import type { Environment, Job, MeasuredPoint, Run, Store } from '../store/index.js';
import { moveAnchor } from './anchors.js';
import { machineOf } from './machine.js';

/** Keeps what a job of a push, a schedule, a backfill or a bisection has measured. It joins the job's last transaction. */
export function recordReport(store: Store, run: Run, job: Job, report: Report, config: Config | null): void {
  const { branches, seriesGroups } = store;
  if (run.origin === 'bisect') store.bisections.setReport(job.id, report);
  const [comparison] = report.comparisons;
  if (run.origin === 'bisect' || run.branch === null || job.suite === null || !comparison || !config) return;

  const { base, head, results } = comparison;
  const branchId = branches.ensure(job.repositoryId, run.branch);
  const key = { branchId, suite: job.suite, target: job.target };
  const isWatched = run.origin !== 'backfill';
  if (results.length === 0) {
    const blamed = report.failures.flatMap(({ sides }) => sides.map(({ commit }) => commit));
    // An anchor that no longer builds would end the history. So would one whose toolchain can't be had beside the head's.
    const isUnmatched = report.failures.some(({ step, sides }) => step === 'prepare' && sides.length > 1);
    if (isWatched && (isUnmatched || (blamed.length > 0 && !blamed.includes(head.commit))))
      moveAnchor(store, key, head.commit);
    return;
  }

  const groupId = seriesGroups.ensure(branchId, job.suite, formatTarget(machineOf(store, job)));
  const environment = environmentOf(config, job, report);
  const isAlike = (other: Environment): boolean =>
    other.cpu === environment.cpu && other.image === environment.image && other.benchmark === environment.benchmark;
  const [headRow, baseRow] = [branches.rowOf(branchId, head.commit), base && branches.rowOf(branchId, base.commit)];
  const isMarked = baseRow !== null && !isAlike(seriesGroups.measurement(groupId, baseRow) ?? environment);

  /** For a commit that no paired ratio leads to. Its level goes by the point before, which a bisection then puts to the test. */
  const unpaired = (commit: string): ((seriesId: number, value: number) => MeasuredPoint) => {
    const before = seriesGroups.lastMeasurement(groupId, branches.positionOf(branchId, commit) ?? undefined);
    const row = before && branches.rowOf(branchId, before.commit);
    return (seriesId, value) => {
      const point = row === null ? null : seriesGroups.point(seriesId, row);
      const level = before && point ? (isAlike(before) ? scaled(point.level, point.value, value) : point.level) : value;
      return { value, measured: value, level, error: 0 };
    };
  };
  const [unpairedHead, unpairedBase] = [unpaired(head.commit), unpaired((base ?? head).commit)];
  const watch = (seriesId: number, commit: string, { level }: MeasuredPoint): void => {
    if (isWatched && branches.positionOf(branchId, commit) !== null) seriesGroups.watchFrom(seriesId, commit, level);
  };

  let hasUnpaired = false;
  for (const result of results) {
    if (result.head === null) continue;
    const seriesId = seriesGroups.ensureSeries(groupId, { ...result, benchmark: result.name }, result.threshold);
    const effect = effectOf(report, result);
    if (!effect || !base || baseRow === null || result.base === null) {
      hasUnpaired = true;
      const point = unpairedHead(seriesId, result.head);
      seriesGroups.addPoint(seriesId, headRow, point);
      watch(seriesId, head.commit, point);
      continue;
    }
    const anchor = seriesGroups.point(seriesId, baseRow) ?? unpairedBase(seriesId, result.base);
    seriesGroups.addPoint(seriesId, baseRow, anchor);
    seriesGroups.addPoint(seriesId, headRow, pairedPoint(anchor, result, effect, isMarked));
    watch(seriesId, base.commit, anchor);
  }

  if (baseRow !== null)
    seriesGroups.addMeasurement(groupId, baseRow, { ...environment, jobId: job.id, baseCommit: null });
  seriesGroups.addMeasurement(groupId, headRow, { ...environment, jobId: job.id, baseCommit: base?.commit ?? null });
  if (!isWatched) return;
  if (isMarked || hasUnpaired) moveAnchor(store, key, head.commit);
  seriesGroups.addUnchecked(groupId, 1);
}

function scaled(level: number, from: number, to: number): number {
  return level === from || level === 0 || from === 0 ? to : (level * to) / from;
}

export function pairedPoint(
  anchor: MeasuredPoint,
  result: Result,
  { error, verdict }: Effect,
  isMarked: boolean,
): MeasuredPoint {
  const [base, measured, { ratio, interval }] = [result.base ?? 0, result.head ?? 0, result];
  const isExact = interval === null || interval[0] === interval[1];
  const carry = (from: number): number =>
    isExact || !ratio || from === 0 ? scaled(from, base, measured) : from * ratio;
  const level = ratio === null && verdict !== 'changed' ? anchor.level : carry(anchor.level);
  return { value: isMarked ? measured : carry(anchor.value), measured, level, error };
}

function environmentOf(config: Config, job: Job, { machine, suite: facts }: Report): Environment {
  const suite = config.suites.find(({ name }) => name === job.suite);
  const definition = [suite?.benchmarks, suite?.build ?? config.build, suite?.params, suite?.data];
  const benchmark = JSON.stringify([definition, facts?.filesHash, facts?.source]);
  return {
    cpu: machine.cpu,
    image: machine.imageId ?? machine.system,
    benchmark: createHash('sha256').update(benchmark).digest('hex').slice(0, 16),
  };
}
