// What can't be sliced is paired launch by launch.
import type { Benchmark } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import { dueLook } from '@perfbot/stats';
import { type JobContext, JobFailure } from '../job-context.js';
import type { Method } from '../timing/method.js';
import type { Cast, Findings } from '../trial.js';
import { isDecided } from './judge-line.js';
import { Match } from './match.js';
import { isAllExact, type Way, warmUpRounds } from './variants.js';

const ROUNDS_ALONE = { least: 2, most: 5 };
/** A quick command is launched several times a round, since a single launch says little. */
const ROUND_MS = 40;
const MAX_REPEATS = 15;
/** A harness's rows are measured together, so their budgets add up only so far. */
const MAX_BUDGETS = 20;

export async function measureCommand(
  context: JobContext,
  benchmark: Benchmark,
  ways: Way[],
  cast: Cast,
  method: Method,
): Promise<Findings> {
  const match = new Match(context, benchmark, ways, cast);
  try {
    await match.prepare();
    const results = await playOut(context, benchmark, match, method);
    const { warnings, exits } = match.board.remarks(results);
    const unmatched = match.board.unmatched();
    const failures = exits.map(([side, error]) => new JobFailure('measure', [side], error).failure);
    if (results.length + failures.length + unmatched.length === 0) {
      const error = new StepError(
        `${benchmark.name ?? benchmark.format} gave no results to compare.`,
        warnings.join('\n'),
      );
      failures.push(new JobFailure('measure', [], error).failure);
    }
    return {
      ...match.findings,
      results,
      rounds: match.board.rounds(),
      warnings: [...match.findings.warnings, ...warnings],
      unmatched,
      failures,
    };
  } finally {
    await match.close();
  }
}

async function playOut(context: JobContext, benchmark: Benchmark, match: Match, method: Method): Promise<Result[]> {
  const { board } = match;
  const isOnce = isAllExact(benchmark);
  const { rounds: fixed, format } = benchmark;
  const warmup = warmUpRounds(benchmark);
  for (let round = 0; round < warmup; round++) await match.playRound(1, false);
  // With no warm-up to tell, it keeps all the cores. So does a harness, one of whose benchmarks may need them.
  const isParallel = !isOnce && (warmup === 0 || Boolean(format) || match.mayRunInParallel);
  if (!isParallel) await method.cores.narrow();
  else match.parallelCores = method.cores.count;
  const mayRepeat = warmup > 0 && !fixed && !format && !isOnce;

  const startedAt = performance.now();
  let [repeats, quickestMs] = [1, match.launchMs];
  let open = { rows: 0, names: 0 };
  for (let rounds = 1; ; rounds++) {
    // A first launch is often the slowest, so the count follows the later ones.
    if (mayRepeat) repeats = Math.max(1, Math.min(MAX_REPEATS, Math.floor(ROUND_MS / quickestMs)));
    await match.playRound(repeats, true);
    quickestMs = Math.min(quickestMs, match.launchMs);
    if (rounds === 1 && board.isEmpty) return [];
    if (rounds === 1) open = board.countOpen();
    const errorRate = method.errorRate / Math.max(1, open.rows);
    const seconds = (performance.now() - startedAt) / 1000;
    const isOutOfTime = seconds >= method.budgetSeconds * Math.min(MAX_BUDGETS, Math.max(1, open.names));
    // A round that the job's limit would cut off would lose what is known by now.
    const hasNoRoom = context.secondsWithin(Infinity) < (2 * seconds) / rounds;

    if (fixed || open.rows === 0) {
      const wanted = isOnce ? 1 : (fixed ?? (isOutOfTime ? ROUNDS_ALONE.least : ROUNDS_ALONE.most));
      if (rounds >= wanted || hasNoRoom || match.isOver) return match.look(method.rule, errorRate);
      continue;
    }
    const look = dueLook(rounds, errorRate, isOutOfTime, hasNoRoom || match.isOver);
    const results = look && match.look(method.rule, look.errorRate);
    if (results && (look.isLast || results.every(isDecided))) return results;
  }
}
