import type { Benchmark } from '@perfbot/config';
import { type Result, StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import { SYSTEM } from '@perfbot/sandbox';
import type { Rule } from '@perfbot/stats';
import type { ComparedSide } from '../built-side.js';
import { Outputs } from '../outputs.js';
import { shuffled } from '../shuffled.js';
import { emptyTrialResult } from '../trial-result.js';
import { CommandRunner, type Turn } from './command-runner.js';
import { compareLogs } from './compare-logs.js';
import { describeDifference } from './output-difference.js';
import { Rows } from './rows.js';
import type { LaunchResult } from './samples.js';
import type { Objection } from './turns/joint-launch.js';
import { TurnTaking, wholeLaunches } from './turns/turn-taking.js';
import { type CommandVariant, metricsOf, printsFigures, warmUpRounds } from './variants.js';

type Launched = Map<CommandRunner, LaunchResult[]>;

/** The rounds of one command. In each, every variant runs on every side. */
export class CommandRounds {
  rows: Rows;
  found = emptyTrialResult();
  /** The longest launch of the last round. */
  launchMs = 0;
  /** The cores that it keeps because it may run in parallel, or 0. */
  parallelCores = 0;
  readonly #runners: CommandRunner[];
  readonly #newRows: () => Rows;
  readonly #outputs = new Map<CommandVariant, Outputs<string>>();
  readonly #turnTaking = new Map<CommandVariant, TurnTaking>();
  #order: CommandRunner[] = [];
  #turns = 0;
  #keptRounds = 0;

  constructor(
    private readonly benchmark: Benchmark,
    private readonly variants: CommandVariant[],
    sides: ComparedSide[],
    filters: string[],
  ) {
    const byRole = Object.fromEntries(sides.map(({ role, side }) => [role, side]));
    const isWhollyChosen = !benchmark.format || matchesFilters(benchmark.name ?? '', filters);
    this.#newRows = () =>
      new Rows(benchmark, variants, byRole, (name) => isWhollyChosen || matchesFilters(name, filters));
    this.rows = this.#newRows();
    this.#runners = sides.map((side) => new CommandRunner(benchmark, side));
    this.#compareOutputs();
  }

  get takesTurns(): boolean {
    return [...this.#turnTaking.values()].some(({ isOn }) => isOn);
  }

  get isOver(): boolean {
    return this.variants.every((variant) => this.#unfailed(variant).length === 0);
  }

  /** A server's threads are in no launch's accounts. */
  get mayRunInParallel(): boolean {
    if (this.takesTurns) return [...this.#turnTaking.values()].some((one) => one.mayRunInParallel);
    return this.#runners.some((runner) => runner.mayRunInParallel || runner.preparation.startsProcesses);
  }

  async prepare(): Promise<void> {
    for (const runner of this.#runners) {
      await this.#attempt(this.variants, runner, () => runner.prepare(null));
      for (const variant of this.variants.filter((one) => this.#unfailed(one).includes(runner))) {
        await this.#attempt([variant], runner, () => runner.prepare(variant));
        await runner.preparation.endTurn();
      }
    }
  }

  /** Its last round shows which variants can take turns on these many cores. */
  async warmUp(rounds: number, cores: number): Promise<void> {
    if (rounds === 0) return;
    for (let round = 1; round < rounds; round++) await this.runRound(1, false);
    const hasServer = this.#runners.some(({ preparation }) => preparation.startsProcesses);
    // Figures that a command prints may be times, which would hold the other side's turns.
    const isTimed =
      ['time', 'cpu'].some((name) => metricsOf(this.benchmark).has(name)) && !printsFigures(this.benchmark);
    if (SYSTEM === 'Linux' && cores > 0 && this.#runners.length === 2 && isTimed && !hasServer) {
      for (const variant of this.variants)
        this.#turnTaking.set(variant, new TurnTaking(variant, this.#runners, cores, this.#log));
    }
    await this.runRound(1, false);
    if (rounds === 1 && [...this.#turnTaking.values()].some((one) => one.mayHaveBeenCold))
      await this.runRound(1, false);
    for (const [variant, one] of this.#turnTaking) if (this.#unfailed(variant).length === 2) one.decide();
  }

  /** Drops all that was measured, and launches one side after the other from now on. */
  startOver({ message }: Objection): void {
    this.#log(wholeLaunches(this.benchmark.name ?? '', message));
    this.#turnTaking.clear();
    const before = this.rows;
    [this.rows, this.found, this.#keptRounds] = [this.#newRows(), emptyTrialResult(), 0];
    this.#compareOutputs();
    for (const runner of this.#runners) {
      for (const variant of this.variants) {
        runner.forget(variant);
        this.rows.samplesOf(variant, runner.built.role).fatal = before.samplesOf(variant, runner.built.role).fatal;
      }
    }
  }

  /** Rejects with an `Objection` where the sides take turns and should not. */
  async runRound(repeats: number, isKept: boolean): Promise<void> {
    // Where each turn starts a server, a side makes all of its launches in one.
    const [turns, launches] = this.#runners.some(({ preparation }) => preparation.isRepeated)
      ? [1, repeats]
      : [repeats, 1];
    // ABBA or BAAB, at random: a steady drift then falls on both sides alike.
    const orders = Array.from({ length: turns }, () => {
      this.#order = this.#turns++ % 2 === 0 ? shuffled(this.#runners) : this.#order.toReversed();
      return this.#order;
    });
    const turn = {
      launches,
      isKept,
      warmUps: isKept ? warmUpRounds(this.benchmark) : 0,
      parallelCores: this.parallelCores,
    };
    this.launchMs = 0;
    for (const variant of shuffled(this.variants)) {
      const outputs = isKept && this.#outputs.get(variant)?.isOpen() ? this.#outputs.get(variant) : undefined;
      const turnTaking = this.#turnTaking.get(variant);
      const launched = turnTaking?.isOn
        ? await this.#launchAtOnce(turnTaking, outputs)
        : await this.#launchInOrder(variant, orders.flat(), turn, outputs);
      if (!isKept) continue;
      for (const runner of this.#unfailed(variant))
        this.rows.samplesOf(variant, runner.built.role).addRound(launched.get(runner) ?? []);
      if (this.#keptRounds === 0) await compareLogs(variant, this.#unfailed(variant), this.found);
    }
    if (isKept) this.#keptRounds++;
  }

  /** The rows as they stand, with intervals that each miss at `errorRate`. */
  look(rule: Rule, errorRate: number): Result[] {
    return this.rows.look(rule, errorRate, (judged, variant) => {
      const row = this.#turnTaking.get(variant)?.covers(judged.name) ? { ...judged, tookTurns: true } : judged;
      const difference = this.#outputs.get(variant)?.difference;
      if (!difference || row.failure) return row;
      const warning = describeDifference(difference, this.rows.sides);
      return { ...row, outputsDiffer: true, warnings: [warning, ...row.warnings] };
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#runners.map((runner) => runner.timer.close()));
  }

  async #launchAtOnce(turnTaking: TurnTaking, outputs?: Outputs<string>): Promise<Launched> {
    const startedAt = performance.now();
    const launches = [...(await turnTaking.launch(this.#order, this.parallelCores))];
    this.launchMs = Math.max(this.launchMs, performance.now() - startedAt);
    for (const [runner, { printed }] of launches) outputs?.add(runner.built.role, printed);
    return new Map(launches.map(([runner, { result }]) => [runner, [result]]));
  }

  async #launchInOrder(
    variant: CommandVariant,
    order: CommandRunner[],
    turn: Turn,
    outputs?: Outputs<string>,
  ): Promise<Launched> {
    const launched: Launched = new Map(this.#runners.map((runner) => [runner, []]));
    for (const runner of order) {
      if (!this.#unfailed(variant).includes(runner)) continue;
      const own = launched.get(runner) ?? [];
      const onOutput = outputs && own.length === 0 ? (text: string) => outputs.add(runner.built.role, text) : undefined;
      const conduct = turn.isKept ? undefined : this.#turnTaking.get(variant)?.watcherOf(runner);
      await this.#attempt([variant], runner, async () =>
        own.push(...(await runner.takeTurn(variant, { ...turn, onOutput, conduct }))),
      );
      await runner.preparation.endTurn();
      this.launchMs = Math.max(this.launchMs, runner.launchMs);
    }
    return launched;
  }

  readonly #log = (line: string): void => this.#runners.at(-1)?.built.sandbox.log(line);

  #compareOutputs(): void {
    if (this.#runners.length < 2 || printsFigures(this.benchmark)) return;
    for (const variant of this.variants) this.#outputs.set(variant, new Outputs());
  }

  #unfailed(variant: CommandVariant): CommandRunner[] {
    return this.#runners.filter(({ built }) => !this.rows.samplesOf(variant, built.role).fatal);
  }

  async #attempt(variants: CommandVariant[], runner: CommandRunner, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof StepError)) throw error;
      for (const variant of variants) this.rows.samplesOf(variant, runner.built.role).fatal = error;
      // The failure may have taken down a server that the other variants need, or left one that the other side would meet.
      await runner.preparation.undo();
    }
  }
}
