import type { Benchmark } from '@perfbot/config';
import { failureOf, type Result, type Role, type Rounds, type Side, type StepError } from '@perfbot/contracts';
import { formatNamed } from '@perfbot/formats';
import { CPU_STEP_NS } from '@perfbot/sandbox';
import type { Rule } from '@perfbot/stats';
import { asSkipped } from '../trial-result.js';
import { isDecided, judgeSeries } from './judge-series.js';
import { type PairedSeries, pairSeries, type SamplesBySide } from './pair-series.js';
import { Samples } from './samples.js';
import { type CommandVariant, metricsOf, rowName } from './variants.js';

export type NamedSeries = PairedSeries & { name: string; variant: CommandVariant };

const isOpen = ({ base, head, isExact }: PairedSeries): boolean => base !== null && head !== null && !isExact;

/** The samples of every variant and side of one command, and the rows that they make. */
export class Rows {
  readonly #samples = new Map<CommandVariant, SamplesBySide>();
  /** A verdict stands from the look at which it fell. */
  readonly #decided = new Map<string, Result>();

  constructor(
    private readonly benchmark: Benchmark,
    variants: CommandVariant[],
    readonly sides: Partial<Record<Role, Side>>,
    private readonly isWanted: (name: string) => boolean,
  ) {
    for (const variant of variants)
      this.#samples.set(variant, Object.fromEntries(Object.keys(sides).map((role) => [role, new Samples()])));
  }

  samplesOf(variant: CommandVariant, role: Role): Samples {
    return this.#samples.get(variant)?.[role] ?? new Samples();
  }

  get isEmpty(): boolean {
    return this.#allPaired().length === 0;
  }

  /** The names that the filters leave out. */
  unmatched(): string[] {
    return this.#unfiltered().flatMap((paired) => (this.#isChosen(paired) ? [] : paired.name));
  }

  /** The rows whose verdict takes more than one round, and how many names they have. */
  countOpen(): { rows: number; names: number } {
    const open = this.#allPaired().filter(isOpen);
    return { rows: open.length, names: new Set(open.map(({ name }) => name)).size };
  }

  /** Judges every row that is still undecided, with intervals that each miss at `errorRate`. */
  look(rule: Rule, errorRate: number, amend = (row: Result, _variant: CommandVariant): Result => row): Result[] {
    const metrics = metricsOf(this.benchmark);
    const isOfProcesses = !this.benchmark.format || Boolean(formatNamed(this.benchmark.format)?.timesProcesses);
    return this.#allPaired().map((paired) => {
      const key = `${paired.metric}\0${paired.name}`;
      const spec = metrics.get(paired.metric);
      const isCounted = isOfProcesses && !spec?.pattern && !spec?.size;
      const isPeakMemory = isCounted && paired.metric === 'memory';
      const stepNs = isCounted && paired.metric === 'cpu' ? CPU_STEP_NS : 0;
      const row =
        (isOpen(paired) && this.#decided.get(key)) ||
        judgeSeries(paired.name, paired, { rule, errorRate, threshold: spec?.threshold, isPeakMemory, stepNs });
      if (isDecided(row)) this.#decided.set(key, row);
      return amend(this.#withFailure(row, paired), paired.variant);
    });
  }

  /** What the harness said, and an exit with an error that no row accounts for. */
  remarks(rows: Result[]): { warnings: string[]; exits: [Side, StepError][] } {
    const all = [...this.#samples.values()].flatMap((both) => Object.entries(both) as [Role, Samples][]);
    const exits = all.flatMap(([role, { exit, missing }]): [Side, StepError][] => {
      const side = this.sides[role] as Side;
      const isExplained = missing.size > 0 || rows.some(({ failure }) => failure?.sides.includes(side));
      return exit && !isExplained ? [[side, exit]] : [];
    });
    return { warnings: [...new Set(all.flatMap(([, { warnings }]) => [...warnings]))], exits };
  }

  rounds(): Rounds[] {
    const allPaired = this.#allPaired().filter(({ isExact }) => !isExact);
    return [...new Set(allPaired.map(({ metric }) => metric))].map((metric) => ({
      benchmark: this.benchmark.name ?? this.benchmark.format ?? '',
      metric,
      columns: allPaired
        .filter((paired) => paired.metric === metric)
        .flatMap((paired) =>
          (['base', 'head'] as const).flatMap((role) => {
            const title = `${paired.name} on ${this.sides[role]?.label}${paired.unit ? ` (${paired.unit})` : ''}`;
            return paired[role] ? [{ title, values: paired[role] }] : [];
          }),
        ),
    }));
  }

  #allPaired(): NamedSeries[] {
    return this.#unfiltered().filter((paired) => this.#isChosen(paired));
  }

  #isChosen({ name, part }: NamedSeries): boolean {
    return part === null || this.isWanted(name);
  }

  #unfiltered(): NamedSeries[] {
    return [...this.#samples].flatMap(([variant, bySide]) =>
      pairSeries(bySide, this.benchmark).map((paired) => ({
        ...paired,
        variant,
        name: rowName(variant.name, paired.part) || (this.benchmark.format ?? ''),
      })),
    );
  }

  /** Where both sides fail, the head's reason is the one that its author can act on. */
  #withFailure(row: Result, { errors, skippedOn }: PairedSeries): Result {
    const error = errors.head ?? errors.base;
    const skipping = skippedOn && this.sides[skippedOn];
    if (!error) return skipping ? asSkipped(row, skipping) : row;
    const sides = (['base', 'head'] as const).flatMap((role) => (errors[role] && this.sides[role]) || []);
    return { ...row, verdict: 'failed', failure: failureOf('measure', sides, error) };
  }
}
