import type { Benchmark } from '@perfbot/config';
import type { StepError } from '@perfbot/harness';
import type { Result, Rounds, Side } from '@perfbot/results';
import type { Rule } from '@perfbot/stats';
import { JobFailure } from '../job-context.js';
import { asSkipped } from '../one-sided.js';
import type { Role } from '../timing/pair.js';
import { isDecided, judgeLine } from './judge-line.js';
import { Ledger } from './ledger.js';
import { type Ledgers, type Line, lineUp } from './line-up.js';
import { metricsOf, rowName, type Way } from './variants.js';

export type NamedLine = Line & { name: string; way: Way };

const isOpen = ({ base, head, isExact }: Line): boolean => base !== null && head !== null && !isExact;

/** The ledgers of every variant and side of one command, and the rows that they make. */
export class Scoreboard {
  readonly #ledgers = new Map<Way, Ledgers>();
  /** A verdict stands from the look at which it fell. */
  readonly #decided = new Map<string, Result>();

  constructor(
    private readonly benchmark: Benchmark,
    ways: Way[],
    readonly sides: Partial<Record<Role, Side>>,
    private readonly isWanted: (name: string) => boolean,
  ) {
    for (const way of ways)
      this.#ledgers.set(way, Object.fromEntries(Object.keys(sides).map((role) => [role, new Ledger()])));
  }

  ledger(way: Way, role: Role): Ledger {
    return this.#ledgers.get(way)?.[role] ?? new Ledger();
  }

  get isEmpty(): boolean {
    return this.#lines().length === 0;
  }

  /** The names that the filters leave out. */
  unmatched(): string[] {
    return this.#allLines().flatMap((line) => (this.#isChosen(line) ? [] : line.name));
  }

  /** The rows whose verdict takes more than one round, and how many names they have. */
  countOpen(): { rows: number; names: number } {
    const open = this.#lines().filter(isOpen);
    return { rows: open.length, names: new Set(open.map(({ name }) => name)).size };
  }

  /** Judges every row that is still undecided, with intervals that each miss at `errorRate`. */
  look(rule: Rule, errorRate: number, amend = (row: Result, _way: Way): Result => row): Result[] {
    const metrics = metricsOf(this.benchmark);
    const isOfProcesses = [undefined, 'hyperfine'].includes(this.benchmark.format);
    return this.#lines().map((line) => {
      const key = `${line.metric}\0${line.name}`;
      const spec = metrics.get(line.metric);
      const isPeakMemory = line.metric === 'memory' && isOfProcesses && !spec?.pattern && !spec?.size;
      const row =
        (isOpen(line) && this.#decided.get(key)) ||
        judgeLine(line.name, line, { rule, errorRate, threshold: spec?.threshold, isPeakMemory });
      if (isDecided(row)) this.#decided.set(key, row);
      return amend(this.#withFailure(row, line), line.way);
    });
  }

  /** What the harness said, and an exit with an error that no row accounts for. */
  remarks(rows: Result[]): { warnings: string[]; exits: [Side, StepError][] } {
    const ledgers = [...this.#ledgers.values()].flatMap((both) => Object.entries(both) as [Role, Ledger][]);
    const exits = ledgers.flatMap(([role, { exit, lacks }]): [Side, StepError][] => {
      const side = this.sides[role] as Side;
      const isExplained = lacks.size > 0 || rows.some(({ failure }) => failure?.sides.includes(side));
      return exit && !isExplained ? [[side, exit]] : [];
    });
    return { warnings: [...new Set(ledgers.flatMap(([, { warnings }]) => [...warnings]))], exits };
  }

  rounds(): Rounds[] {
    const lines = this.#lines().filter(({ isExact }) => !isExact);
    return [...new Set(lines.map(({ metric }) => metric))].map((metric) => ({
      benchmark: this.benchmark.name ?? this.benchmark.format ?? '',
      metric,
      columns: lines
        .filter((line) => line.metric === metric)
        .flatMap((line) =>
          (['base', 'head'] as const).flatMap((role) => {
            const title = `${line.name} on ${this.sides[role]?.label}${line.unit ? ` (${line.unit})` : ''}`;
            return line[role] ? [{ title, values: line[role] }] : [];
          }),
        ),
    }));
  }

  #lines(): NamedLine[] {
    return this.#allLines().filter((line) => this.#isChosen(line));
  }

  #isChosen({ name, part }: NamedLine): boolean {
    return part === null || this.isWanted(name);
  }

  #allLines(): NamedLine[] {
    return [...this.#ledgers].flatMap(([way, ledgers]) =>
      lineUp(ledgers, this.benchmark).map((line) => ({
        ...line,
        way,
        name: rowName(way.name, line.part) || (this.benchmark.format ?? ''),
      })),
    );
  }

  /** Where both sides fail, the head's reason is the one that its author can act on. */
  #withFailure(row: Result, { errors, skippedOn }: Line): Result {
    const error = errors.head ?? errors.base;
    const skipping = skippedOn && this.sides[skippedOn];
    if (!error) return skipping ? asSkipped(row, skipping) : row;
    const sides = (['base', 'head'] as const).flatMap((role) => (errors[role] && this.sides[role]) || []);
    return { ...row, verdict: 'failed', failure: new JobFailure('measure', sides, error).failure };
  }
}
