// What can't be sliced is paired launch by launch. The two launches of a long command take turns.

import type { Benchmark } from '@perfbot/config';
import { failureOf, type Result, StepError } from '@perfbot/contracts';
import { dueLook } from '@perfbot/stats';
import type { ComparedSide } from '../built-side.js';
import type { Method } from '../method.js';
import type { TrialResult } from '../trial-result.js';
import { isDecided } from './judge-series.js';
import { CommandRounds } from './rounds.js';
import { Objection } from './turns/joint-launch.js';
import { type CommandVariant, isAllExact, warmUpRounds } from './variants.js';

const ROUNDS_ALONE = { least: 2, most: 5 };
/** A quick command is launched several times a round, since a single launch says little. */
const ROUND_MS = 40;
const MAX_REPEATS = 15;
/** A harness's rows are measured together, so their budgets add up only so far. */
const MAX_BUDGETS = 20;
/** A few rounds of seconds use up a budget. In turns a few more are likely to decide the time, so they may overrun it. */
const IN_TURNS = { rounds: 8, budgets: 6 };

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
    await warmUp(benchmark, command, method);
    const results = await runRounds(benchmark, command, method).catch(async (error: unknown) => {
      if (!(error instanceof Objection)) throw error;
      command.startOver(error);
      return runRounds(benchmark, command, method);
    });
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

async function warmUp(benchmark: Benchmark, command: CommandRounds, { cores }: Method): Promise<void> {
  const rounds = warmUpRounds(benchmark);
  await command.warmUp(rounds, cores.count);
  // With no warm-up to tell, it keeps all the cores. So does a harness, one of whose benchmarks may need them.
  const isParallel = !isAllExact(benchmark) && (rounds === 0 || Boolean(benchmark.format) || command.mayRunInParallel);
  if (!isParallel) await cores.narrow();
  else command.parallelCores = cores.count;
}

async function runRounds(benchmark: Benchmark, command: CommandRounds, method: Method): Promise<Result[]> {
  const { rows } = command;
  const isOnce = isAllExact(benchmark);
  const { rounds: fixed, format } = benchmark;
  const mayRepeat = warmUpRounds(benchmark) > 0 && !fixed && !format && !isOnce;

  const startedAt = performance.now();
  let [repeats, quickestMs] = [1, command.launchMs];
  let open = { rows: 0, names: 0 };
  let mayOverrun = command.takesTurns;
  for (let rounds = 1; ; rounds++) {
    // A first launch is often the slowest, so the count follows the later ones.
    if (mayRepeat) repeats = Math.max(1, Math.min(MAX_REPEATS, Math.floor(ROUND_MS / quickestMs)));
    await command.runRound(repeats, true);
    quickestMs = Math.min(quickestMs, command.launchMs);
    if (rounds === 1 && rows.isEmpty) return [];
    if (rounds === 1) open = rows.countOpen();
    const errorRate = method.errorRate / Math.max(1, open.rows);
    const seconds = (performance.now() - startedAt) / 1000;
    const budgets = Math.max(1, open.names, mayOverrun && rounds < IN_TURNS.rounds ? IN_TURNS.budgets : 0);
    const isOutOfTime = seconds >= method.budgetSeconds * Math.min(MAX_BUDGETS, budgets);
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
    if (results) mayOverrun = results.some((row) => row.tookTurns && row.metric === 'time' && !isDecided(row));
  }
}
