import type { Benchmark } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import type { Rule } from '@perfbot/stats';
import { matchesFilters } from '../filter.js';
import type { JobContext } from '../job-context.js';
import { Outputs } from '../timing/outputs.js';
import { shuffled } from '../timing/shuffled.js';
import { type Cast, noFindings } from '../trial.js';
import { compareLogs } from './compare-logs.js';
import type { Yield } from './ledger.js';
import { describeDifference } from './output-difference.js';
import { Player } from './player.js';
import { Scoreboard } from './scoreboard.js';
import { printsFigures, type Way, warmUpRounds } from './variants.js';

/** The rounds of one command. In each, every variant runs on every side. */
export class Match {
  readonly board: Scoreboard;
  readonly findings = noFindings();
  /** The longest launch of the last round. */
  launchMs = 0;
  /** The cores that it keeps because it may run in parallel, or 0. */
  parallelCores = 0;
  readonly #players: Player[];
  readonly #outputs: Map<Way, Outputs<string>>;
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
    const compared = cast.length > 1 && !printsFigures(benchmark) ? ways : [];
    this.#outputs = new Map(compared.map((way) => [way, new Outputs()]));
  }

  get isOver(): boolean {
    return this.ways.every((way) => this.#standing(way).length === 0);
  }

  /** A server's threads are in no launch's accounts. */
  get mayRunInParallel(): boolean {
    return this.#players.some((player) => player.mayRunInParallel || player.preparation.startsProcesses);
  }

  async prepare(): Promise<void> {
    for (const player of this.#players) {
      await this.#attempt(this.ways, player, () => player.prepare(null));
      for (const way of this.ways.filter((one) => this.#standing(one).includes(player))) {
        await this.#attempt([way], player, () => player.prepare(way));
        await player.preparation.endTurn();
      }
    }
  }

  async playRound(repeats: number, isKept: boolean): Promise<void> {
    // Where each turn starts a server, a side makes all of its launches in one.
    const [turns, launches] = this.#players.some(({ preparation }) => preparation.isRepeated)
      ? [1, repeats]
      : [repeats, 1];
    // ABBA or BAAB, at random: a steady drift then falls on both sides alike.
    const orders = Array.from({ length: turns }, () => {
      this.#order = this.#turns++ % 2 === 0 ? shuffled(this.#players) : this.#order.toReversed();
      return this.#order;
    });
    const turn = { launches, isKept, warmUps: isKept ? warmUpRounds(this.benchmark) : 0 };
    this.launchMs = 0;
    for (const way of shuffled(this.ways)) {
      const yields = new Map(this.#players.map((player) => [player, [] as Yield[]]));
      const outputs = isKept && this.#outputs.get(way)?.isOpen() ? this.#outputs.get(way) : undefined;
      for (const player of orders.flat()) {
        if (!this.#standing(way).includes(player)) continue;
        const own = yields.get(player) ?? [];
        const onOutput = outputs && own.length === 0 ? (text: string) => outputs.add(player.role, text) : undefined;
        await this.#attempt([way], player, async () =>
          own.push(...(await player.takeTurn(way, { ...turn, onOutput, parallelCores: this.parallelCores }))),
        );
        await player.preparation.endTurn();
        this.launchMs = Math.max(this.launchMs, player.launchMs);
      }
      if (!isKept) continue;
      for (const player of this.#standing(way)) this.board.ledger(way, player.role).addRound(yields.get(player) ?? []);
      if (this.#keptRounds === 0) await compareLogs(way, this.#standing(way), this.findings);
    }
    if (isKept) this.#keptRounds++;
  }

  /** The rows as they stand, with intervals that each miss at `errorRate`. */
  look(rule: Rule, errorRate: number): Result[] {
    return this.board.look(rule, errorRate, (row, way) => {
      const difference = this.#outputs.get(way)?.difference;
      if (!difference || row.failure) return row;
      const warning = describeDifference(difference, this.board.sides);
      return { ...row, outputsDiffer: true, warnings: [warning, ...row.warnings] };
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#players.map((player) => player.close()));
  }

  #standing(way: Way): Player[] {
    return this.#players.filter(({ role }) => !this.board.ledger(way, role).fatal);
  }

  async #attempt(ways: Way[], player: Player, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.context.job.signal.throwIfAborted();
      if (!(error instanceof StepError)) throw error;
      for (const way of ways) this.board.ledger(way, player.role).fatal = error;
      // The failure may have taken down a server that the other variants need, or left one that the other side would meet.
      await player.preparation.undo();
    }
  }
}
