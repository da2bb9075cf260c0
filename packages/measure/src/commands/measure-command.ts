// What can't be sliced is paired launch by launch. In each round, every variant runs on every side.
import type { Benchmark } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import { dueLook } from '@perfbot/stats';
import { matchesFilters } from '../filter.js';
import { type JobContext, JobFailure } from '../job-context.js';
import type { Method } from '../timing/benchmark.js';
import { shuffled } from '../timing/shuffled.js';
import { type Cast, type Findings, noFindings } from '../trial.js';
import { compareLogs } from './compare-logs.js';
import type { Yield } from './ledger.js';
import { Player } from './player.js';
import { Scoreboard } from './scoreboard.js';
import { isAllExact, type Way } from './variants.js';

const ROUNDS_ALONE = { least: 2, most: 5 };
/** A quick command is launched several times a round, since a single launch says little. */
const ROUND_MS = 40;
const MAX_REPEATS = 15;
/** A harness's rows are measured together, so their budgets add up only so far. */
const MAX_BUDGETS = 20;

class Match {
  readonly board: Scoreboard;
  readonly findings = noFindings();
  /** The longest launch of the last round. */
  launchMs = 0;
  readonly #players: Player[];
  #order: Player[] = [];
  #turns = 0;
  #keptRounds = 0;

  constructor(
    private readonly context: JobContext,
    private readonly benchmark: Benchmark,
    private readonly ways: Way[],
    cast: Cast,
  ) {
    const { filters } = context.job.request;
    const sides = Object.fromEntries(cast.map(({ role, stage }) => [role, stage.side]));
    const isWhollyChosen = !benchmark.format || matchesFilters(benchmark.name ?? '', filters);
    this.board = new Scoreboard(benchmark, ways, sides, (name) => isWhollyChosen || matchesFilters(name, filters));
    this.#players = cast.map(({ role, stage }) => new Player(context, benchmark, role, stage));
  }

  get isOver(): boolean {
    return this.ways.every((way) => this.#standing(way).length === 0);
  }

  async prepare(): Promise<void> {
    const { prepare = [], env = {} } = this.benchmark;
    for (const player of this.#players) {
      await this.#attempt(this.ways, player, () => player.prepare(prepare, env));
      for (const way of this.ways.filter((one) => this.#standing(one).includes(player)))
        await this.#attempt([way], player, () => player.prepare(way.prepare, way.env));
    }
  }

  async playRound(repeats: number, isKept: boolean): Promise<void> {
    // ABBA or BAAB, at random: a steady drift then falls on both sides alike.
    const orders = Array.from({ length: repeats }, () => {
      this.#order = this.#turns++ % 2 === 0 ? shuffled(this.#players) : this.#order.toReversed();
      return this.#order;
    });
    this.launchMs = 0;
    for (const way of shuffled(this.ways)) {
      const launches = new Map(this.#players.map((player) => [player, [] as Yield[]]));
      for (const player of orders.flat()) {
        if (!this.#standing(way).includes(player)) continue;
        const started = performance.now();
        await this.#attempt(
          [way],
          player,
          async () => void launches.get(player)?.push(await player.launch(way, isKept)),
        );
        this.launchMs = Math.max(this.launchMs, performance.now() - started);
      }
      if (!isKept) continue;
      for (const player of this.#standing(way))
        this.board.ledger(way, player.role).addRound(launches.get(player) ?? []);
      if (this.#keptRounds === 0) await compareLogs(way, this.#standing(way), this.findings);
    }
    if (isKept) this.#keptRounds++;
  }

  async close(): Promise<void> {
    await Promise.all(this.#players.map((player) => player.close()));
  }

  #standing(way: Way): Player[] {
    return this.#players.filter(({ role }) => !this.board.ledger(way, role).fatal);
  }

  async #attempt(ways: Way[], { role }: Player, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.context.job.signal.throwIfAborted();
      if (!(error instanceof StepError)) throw error;
      for (const way of ways) this.board.ledger(way, role).fatal = error;
    }
  }
}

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
    if (results.length === 0 && exits.length === 0)
      warnings.push(`${benchmark.name ?? benchmark.format} gave no rows.`);
    return {
      ...match.findings,
      results,
      rounds: match.board.rounds(),
      warnings: [...match.findings.warnings, ...warnings],
      failures: exits.map(([side, error]) => new JobFailure('measure', [side], error).failure),
    };
  } finally {
    await match.close();
  }
}

async function playOut(context: JobContext, benchmark: Benchmark, match: Match, method: Method): Promise<Result[]> {
  const { board } = match;
  const isOnce = isAllExact(benchmark);
  const { rounds: fixed, format, warmup = format || isOnce ? 0 : 1 } = benchmark;
  for (let round = 0; round < warmup; round++) await match.playRound(1, false);
  const mayRepeat = warmup > 0 && !fixed && !format && !isOnce;

  const startedAt = performance.now();
  let [repeats, quickestMs] = [1, match.launchMs];
  let open = { rows: 0, names: 0 };
  for (let rounds = 1; ; rounds++) {
    // A first launch is often the slowest, so the count follows the later ones.
    if (mayRepeat) repeats = Math.max(1, Math.min(MAX_REPEATS, Math.floor(ROUND_MS / quickestMs)));
    await match.playRound(repeats, true);
    quickestMs = Math.min(quickestMs, match.launchMs);
    if (rounds === 1) open = board.countOpen();
    const errorRate = method.errorRate / Math.max(1, open.rows);
    const seconds = (performance.now() - startedAt) / 1000;
    const isOutOfTime = seconds >= method.budgetSeconds * Math.min(MAX_BUDGETS, Math.max(1, open.names));
    // A round that the job's limit would cut off would lose what is known by now.
    const hasNoRoom = context.secondsWithin(Infinity) < (2 * seconds) / rounds;

    if (fixed || open.rows === 0) {
      const wanted = isOnce ? 1 : (fixed ?? (isOutOfTime ? ROUNDS_ALONE.least : ROUNDS_ALONE.most));
      if (rounds >= wanted || hasNoRoom || match.isOver) return board.look(method.rule, errorRate);
      continue;
    }
    const look = dueLook(rounds, errorRate, isOutOfTime, hasNoRoom || match.isOver);
    const results = look && board.look(method.rule, look.errorRate);
    if (results && (look.isLast || results.every(({ verdict }) => verdict !== 'inconclusive'))) return results;
  }
}
