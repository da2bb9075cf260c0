// What can't be sliced is paired launch by launch.

import type { Benchmark } from '@perfbot/config';
import { failureOf, type Result, StepError } from '@perfbot/contracts';
import { dueLook } from '@perfbot/stats';
import type { ComparedSide } from '../built-side.js';
import type { Method } from '../method.js';
import type { TrialResult } from '../trial-result.js';
import { isDecided } from './judge-series.js';
import { CommandRounds } from './rounds.js';
import { type CommandVariant, isAllExact, warmUpRounds } from './variants.js';

const ROUNDS_ALONE = { least: 2, most: 5 };
/** A quick command is launched several times a round, since a single launch says little. */
const ROUND_MS = 40;
const MAX_REPEATS = 15;
/** A harness's rows are measured together, so their budgets add up only so far. */
const MAX_BUDGETS = 20;

export async function measureCommand(
  benchmark: Benchmark,
  variants: CommandVariant[],
  sides: ComparedSide[],
  filters: string[],
  method: Method,
): Promise<TrialResult> {
  const command = new CommandRounds(benchmark, variants, sides, filters);
  try {
    await command.prepare();
    const results = await runRounds(benchmark, command, method);
    const { warnings, exits } = command.rows.remarks(results);
    const unmatched = command.rows.unmatched();
    const failures = exits.map(([side, error]) => failureOf('measure', [side], error));
    if (results.length + failures.length + unmatched.length === 0) {
      const error = new StepError(
        `${benchmark.name ?? benchmark.format} gave no results to compare.`,
        warnings.join('\n'),
      );
      failures.push(failureOf('measure', [], error));
    }
    return {
      ...command.found,
      results,
      rounds: command.rows.rounds(),
      warnings: [...command.found.warnings, ...warnings],
      unmatched,
      failures,
    };
  } finally {
    await command.close();
  }
}

async function runRounds(benchmark: Benchmark, command: CommandRounds, method: Method): Promise<Result[]> {
  const { rows } = command;
  const isOnce = isAllExact(benchmark);
  const { rounds: fixed, format } = benchmark;
  const warmup = warmUpRounds(benchmark);
  for (let round = 0; round < warmup; round++) await command.runRound(1, false);
  // With no warm-up to tell, it keeps all the cores. So does a harness, one of whose benchmarks may need them.
  const isParallel = !isOnce && (warmup === 0 || Boolean(format) || command.mayRunInParallel);
  if (!isParallel) await method.cores.narrow();
  else command.parallelCores = method.cores.count;
  const mayRepeat = warmup > 0 && !fixed && !format && !isOnce;

  const startedAt = performance.now();
  let [repeats, quickestMs] = [1, command.launchMs];
  let open = { rows: 0, names: 0 };
  for (let rounds = 1; ; rounds++) {
    // A first launch is often the slowest, so the count follows the later ones.
    if (mayRepeat) repeats = Math.max(1, Math.min(MAX_REPEATS, Math.floor(ROUND_MS / quickestMs)));
    await command.runRound(repeats, true);
    quickestMs = Math.min(quickestMs, command.launchMs);
    if (rounds === 1 && rows.isEmpty) return [];
    if (rounds === 1) open = rows.countOpen();
    const errorRate = method.errorRate / Math.max(1, open.rows);
    const seconds = (performance.now() - startedAt) / 1000;
    const isOutOfTime = seconds >= method.budgetSeconds * Math.min(MAX_BUDGETS, Math.max(1, open.names));
    // A round that the job's limit would cut off would lose what is known by now.
    const hasNoRoom = method.deadline.secondsWithin(Infinity) < (2 * seconds) / rounds;

    if (fixed || open.rows === 0) {
      const wanted = isOnce ? 1 : (fixed ?? (isOutOfTime ? ROUNDS_ALONE.least : ROUNDS_ALONE.most));
      if (rounds >= wanted || hasNoRoom || command.isOver) return command.look(method.rule, errorRate);
      continue;
    }
    const look = dueLook(rounds, errorRate, isOutOfTime, hasNoRoom || command.isOver);
    const results = look && command.look(method.rule, look.errorRate);
    if (results && (look.isLast || results.every(isDecided))) return results;
  }
}
