import { type Benchmark, COMMAND_METRICS, type Metric } from '@perfbot/config';
import { decodeText, LIMITS } from '@perfbot/formats';
import { StepError } from '@perfbot/harness';
import { excerptOf } from '../excerpt.js';
import type { JobContext } from '../job-context.js';
import { Output } from '../output.js';
import type { Stage } from '../stage.js';
import type { Role } from '../timing/pair.js';
import type { Yield } from './ledger.js';
import { addPattern, addResults, addSizes, resultFiles } from './read-metrics.js';
import { Timer, type Timing } from './timer.js';
import { metricsOf, type Way } from './variants.js';

export const LAUNCH_SECONDS = 600;
const LOGGED_BYTES = 16 * 1024;
/** Cargo names its targets, and reports a panic, on standard error. Elsewhere that could break into a line. */
const FORMATS_ON_BOTH_STREAMS = ['criterion', 'libtest'];

/** One side of a command's comparison. Its methods reject with a `StepError`. */
export class Player {
  readonly #timer: Timer;
  readonly #metrics: Map<string, Metric>;
  /** What each variant's first measured launch printed. */
  readonly #printed = new Map<Way, string>();

  constructor(
    private readonly context: JobContext,
    private readonly benchmark: Benchmark,
    readonly role: Role,
    readonly stage: Stage,
  ) {
    this.#timer = new Timer(stage);
    this.#metrics = metricsOf(benchmark);
  }

  async prepare(lines: string[], env: Record<string, string>): Promise<void> {
    for (const line of lines) {
      const { exit } = await this.#shell(line, env, 'The preparation', this.context.settings.limits.buildSeconds);
      this.#log(line, await this.#timer.output());
      if (exit) throw exit;
    }
  }

  /** Runs each step once, and takes every metric. */
  async launch(way: Way, isKept: boolean): Promise<Yield> {
    const { format, timeout = LAUNCH_SECONDS } = this.benchmark;
    const found: Yield = { values: [], lacks: [], warnings: [], exit: null };
    const isFirst = isKept && !this.#printed.has(way);
    const needsOutput = isFirst || Boolean(format) || [...this.#metrics.values()].some(({ pattern }) => pattern);
    const reset = way.reset ? await this.#shell(way.reset, way.env, 'The reset', timeout) : null;
    if (reset?.exit) throw reset.exit;

    let printed = '';
    for (const { part, run } of way.steps) {
      await this.#removeResults();
      const timing = await this.#shell(run, way.env, part ? `The step ${part}` : 'The command', timeout);
      const output = needsOutput ? await this.#timer.output() : '';
      if (isFirst) this.#log(run, output);
      printed += output;
      if (format) await this.#addResults(found, part, output, timing.exit);
      else if (timing.exit) throw timing.exit;
      for (const [metric, spec] of this.#metrics) {
        if (spec.pattern) addPattern(found, metric, spec, part, output);
        else if (!spec.size && !format) addTiming(found, metric, spec, part, timing);
      }
    }
    if (isFirst) this.#printed.set(way, Object.keys(way.logs).length > 0 ? printed : '');

    for (const [metric, spec] of this.#metrics) {
      // A size is exact, and so measured once.
      if (spec.size && isFirst) await addSizes(found, metric, spec, this.stage.files);
      const isThere = [...found.values, ...found.lacks].some((one) => one.metric === metric);
      if (spec.size || isThere) continue;
      const message = spec.pattern ? `No line of the output matches ${spec.pattern}` : `The results have no ${metric}.`;
      found.lacks.push({ part: null, metric, error: new StepError(message, excerptOf(printed)) });
    }
    return found;
  }

  /** A named log as the variant's first measured launch left it, or null. It is free of the folders that tell the sides apart. */
  async readLog(way: Way, file: string | undefined): Promise<string | null> {
    const bytes = file === undefined ? null : await this.stage.files.read(file, LIMITS.size);
    const text = file === undefined ? this.#printed.get(way) : bytes && decodeText(bytes);
    const { work, scratch } = this.stage.launcher.box.folders;
    return text?.replaceAll(`${work}/`, './').replaceAll(`${scratch}/`, '/tmp/') ?? null;
  }

  close(): Promise<void> {
    return this.#timer.close();
  }

  #shell(line: string, env: Record<string, string>, subject: string, limit: number): Promise<Timing> {
    const { format, output } = this.benchmark;
    return this.#timer.run({
      command: ['sh', '-ec', line],
      env: this.context.variablesFor(this.stage.launcher.box, env),
      subject,
      seconds: this.context.secondsWithin(limit),
      separatesErrors: format !== undefined && !output && !FORMATS_ON_BOTH_STREAMS.includes(format),
    });
  }

  /** A launch that writes no results must not be credited with the last one's. */
  async #removeResults(): Promise<void> {
    const { output } = this.benchmark;
    const paths = output ? (await this.stage.files.list([output])).map(({ path }) => path) : [];
    if (paths.length === 0) return;
    const command = ['rm', '-f', '--', ...paths];
    const { exit } = await this.#timer.run({ command, env: {}, subject: 'Removing old results', seconds: 60 });
    if (exit) throw exit;
  }

  async #addResults(found: Yield, step: string | null, printed: string, exit: StepError | null): Promise<void> {
    const { benchmark, stage } = this;
    const texts = benchmark.output ? await resultFiles(benchmark.output, stage.files) : [printed];
    if (texts.length === 0) throw exit ?? new StepError(`The command left no ${benchmark.output}.`, excerptOf(printed));
    try {
      addResults(found, texts.join('\n'), { benchmark, step, checkout: stage.launcher.box.folders.work });
    } catch (error) {
      throw exit ?? error;
    }
    if (exit && found.values.length + found.lacks.length === 0) throw exit;
    found.exit ??= exit;
  }

  #log(line: string, printed: string): void {
    const output = new Output(this.stage.launcher.log, LOGGED_BYTES);
    output.add(Buffer.from(`$ ${line.trimEnd()}\n${printed.slice(0, LOGGED_BYTES)}`));
    output.flush();
  }
}

function addTiming(found: Yield, name: string, { better }: Metric, part: string | null, timing: Timing): void {
  const metric = COMMAND_METRICS.find((one) => one === name) ?? 'time';
  const unit = metric === 'memory' ? 'B' : 'ns';
  found.values.push({ part, metric, unit, value: timing[metric], direction: better ?? 'smaller' });
}
