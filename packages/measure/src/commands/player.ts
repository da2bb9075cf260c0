import { type Benchmark, COMMAND_METRICS, type Metric } from '@perfbot/config';
import { decodeText, LIMITS } from '@perfbot/formats';
import { StepError } from '@perfbot/harness';
import { excerptOf } from '../excerpt.js';
import type { JobContext } from '../job-context.js';
import { Output } from '../output.js';
import type { Stage } from '../stage.js';
import type { Role } from '../timing/pair.js';
import { tryAgain } from '../try-again.js';
import type { Yield } from './ledger.js';
import { mayRunInParallel } from './parallel.js';
import { Preparation } from './preparation.js';
import { addPattern, addResults, addSizes, type ResultSource, resultFiles } from './read-metrics.js';
import { Timer, type Timing } from './timer.js';
import { metricsOf, printsFigures, type Way } from './variants.js';

export const LAUNCH_SECONDS = 600;
const LOGGED_BYTES = 16 * 1024;
/** Cargo names its targets, and reports a panic, on standard error. Elsewhere that could break into a line. */
const FORMATS_ON_BOTH_STREAMS = ['criterion', 'libtest'];

export interface Turn {
  launches: number;
  isKept: boolean;
  /** Unmeasured launches for a server that has just been started. */
  warmUps: number;
  parallelCores: number;
  /** Gets what the turn's first launch wrote to standard output. */
  onOutput?: (text: string) => void;
}

/** One side of a command's comparison. Its methods reject with a `StepError`. */
export class Player {
  readonly preparation: Preparation;
  /** What its launches so far suggest. */
  mayRunInParallel = false;
  /** The longest launch of its last turn. */
  launchMs = 0;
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
    const logged = new Set<string>();
    const runLine = async (line: string, env: Record<string, string>): Promise<void> => {
      const { exit } = await this.#shell(line, env, 'The preparation', context.settings.limits.buildSeconds);
      if (!logged.has(line)) this.#log(line, await this.#timer.output());
      logged.add(line);
      if (exit) throw exit;
    };
    this.preparation = new Preparation(benchmark, this.#timer, runLine, context.sandbox.kind === 'docker');
  }

  /** For a variant, or for all of them. */
  prepare(way: Way | null): Promise<unknown> {
    return this.#tryAgain(() => this.preparation.provide(way));
  }

  async takeTurn(way: Way, turn: Turn): Promise<Yield[]> {
    const yields: Yield[] = [];
    this.launchMs = 0;
    while (yields.length < turn.launches) {
      const found = await this.#tryAgain(async (isLastTry) => {
        const warmUps = (await this.preparation.provide(way)) ? turn.warmUps : 0;
        for (let count = 0; count < warmUps; count++)
          await this.#launch(way, { ...turn, isKept: false, onOutput: undefined }, isLastTry);
        const started = performance.now();
        const one = await this.#launch(way, yields.length === 0 ? turn : { ...turn, onOutput: undefined }, isLastTry);
        this.launchMs = Math.max(this.launchMs, performance.now() - started);
        return one;
      });
      yields.push(found);
    }
    return yields;
  }

  #tryAgain<Value>(work: (isLastTry: boolean) => Promise<Value>): Promise<Value> {
    return tryAgain(work, async (line) => {
      this.context.job.signal.throwIfAborted();
      this.stage.launcher.log(line);
      await this.preparation.undo();
    });
  }

  /** Runs each step once, and takes every metric. */
  async #launch(way: Way, { isKept, parallelCores, onOutput }: Turn, isLastTry: boolean): Promise<Yield> {
    const { format, timeout = LAUNCH_SECONDS } = this.benchmark;
    const found: Yield = { values: [], lacks: [], warnings: [], exit: null };
    const isFirst = isKept && !this.#printed.has(way);
    const hasFigures = printsFigures(this.benchmark);
    const separatesErrors = this.#separatesErrors(way);
    const reset = way.reset ? await this.#shell(way.reset, way.env, 'The reset', timeout) : null;
    if (reset?.exit) throw reset.exit;

    let printed = '';
    for (const { part, run } of way.steps) {
      await this.#removeResults();
      const subject = part ? `The step ${part}` : 'The command';
      const timing = await this.#shell(run, way.env, subject, timeout, separatesErrors);
      if (timing.exit?.code === 'machine' && !isLastTry) throw timing.exit;
      this.mayRunInParallel ||= mayRunInParallel(timing);
      const output = isFirst || hasFigures || onOutput ? await this.#timer.output() : '';
      if (isFirst) this.#log(run, separatesErrors ? output + (await this.#timer.errors()) : output);
      printed += output;
      if (format) await this.#addResults(found, { step: part, cores: parallelCores || undefined }, output, timing.exit);
      else if (timing.exit) throw timing.exit;
      // Threads side by side wait for each other too, so their waits stay in the time.
      const used = parallelCores > 1 ? { ...timing, time: timing.wall } : timing;
      for (const [metric, spec] of this.#metrics) {
        if (spec.pattern) addPattern(found, metric, spec, part, output, this.stage.launcher.box.folders.work);
        else if (!spec.size && !format) addTiming(found, metric, spec, part, used);
      }
    }
    if (isFirst) this.#printed.set(way, Object.keys(way.logs).length > 0 ? printed : '');
    onOutput?.(this.#withoutFolders(printed));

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
    return typeof text === 'string' ? this.#withoutFolders(text) : null;
  }

  close(): Promise<void> {
    return this.#timer.close();
  }

  #withoutFolders(text: string): string {
    const { work, scratch } = this.stage.launcher.box.folders;
    return text.replaceAll(work, '.').replaceAll(scratch, '/tmp');
  }

  /** Patterns and compared logs see both streams. A plain command's result is its standard output alone. */
  #separatesErrors({ logs }: Way): boolean {
    const { format, output } = this.benchmark;
    if (format) return !output && !FORMATS_ON_BOTH_STREAMS.includes(format);
    return !printsFigures(this.benchmark) && Object.values(logs).every(({ file }) => file);
  }

  #shell(
    line: string,
    env: Record<string, string>,
    subject: string,
    limit: number,
    separatesErrors = false,
  ): Promise<Timing> {
    return this.#timer.run({
      command: ['sh', '-ec', line],
      env: this.context.variablesFor(this.stage.launcher.box, env),
      subject,
      seconds: this.context.secondsWithin(limit),
      separatesErrors,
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

  async #addResults(
    found: Yield,
    source: Pick<ResultSource, 'step' | 'cores'>,
    printed: string,
    exit: StepError | null,
  ): Promise<void> {
    const { benchmark, stage } = this;
    const texts = benchmark.output ? await resultFiles(benchmark.output, stage.files) : [printed];
    if (texts.length === 0) throw exit ?? new StepError(`The command left no ${benchmark.output}.`, excerptOf(printed));
    try {
      addResults(found, texts.join('\n'), { ...source, benchmark, checkout: stage.launcher.box.folders.work });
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
