import { type Benchmark, COMMAND_METRICS, type Metric } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import { decodeText, formatNamed, LIMITS } from '@perfbot/formats';
import { inShell, Output, removing, replaceFolder, tryAgain } from '@perfbot/sandbox';
import type { ComparedSide } from '../built-side.js';
import { CommandLauncher, type Conductor, unwatched } from './command-launcher.js';
import { mayRunInParallel } from './parallel.js';
import { addPattern, addResults, addSizes, type ResultSource, resultFiles } from './read-metrics.js';
import type { LaunchResult } from './samples.js';
import type { Timing } from './timer.js';
import { type CommandVariant, metricsOf, printsFigures } from './variants.js';

const LOGGED_BYTES = 16 * 1024;

export interface LaunchOptions {
  isKept: boolean;
  parallelCores: number;
  /** Gets what it wrote to standard output. */
  onOutput?: (text: string) => void;
  conduct?: Conductor;
}

/** Launches of one side in a row. Only the first gives its output. */
export interface Turn extends LaunchOptions {
  launches: number;
  /** Unmeasured launches for a server that has just been started. */
  warmUps: number;
}

/** One side of a command's comparison. Its methods reject with a `StepError`. */
export class CommandRunner extends CommandLauncher {
  /** What its launches so far suggest. */
  mayRunInParallel = false;
  /** The longest launch of its last turn. */
  launchMs = 0;
  readonly #metrics: Map<string, Metric>;
  /** What each variant's first measured launch printed. */
  readonly #printed = new Map<CommandVariant, string>();

  constructor(
    private readonly benchmark: Benchmark,
    readonly built: ComparedSide,
  ) {
    const logged = new Set<string>();
    super(benchmark, built, async (line) => {
      if (!logged.has(line)) this.#log(line, await this.timer.output());
      logged.add(line);
    });
    this.#metrics = metricsOf(benchmark);
  }

  /** For a variant, or for all of them. */
  prepare(variant: CommandVariant | null): Promise<unknown> {
    return this.#tryAgain(() => this.preparation.provide(variant));
  }

  async takeTurn(variant: CommandVariant, turn: Turn): Promise<LaunchResult[]> {
    const launched: LaunchResult[] = [];
    this.launchMs = 0;
    while (launched.length < turn.launches) {
      const found = await this.#tryAgain(async (isLastTry) => {
        const warmUps = (await this.preparation.provide(variant)) ? turn.warmUps : 0;
        for (let count = 0; count < warmUps; count++)
          await this.launch(variant, { ...turn, isKept: false, onOutput: undefined }, isLastTry);
        const started = performance.now();
        const onOutput = launched.length === 0 ? turn.onOutput : undefined;
        const one = await this.launch(variant, { ...turn, onOutput }, isLastTry);
        this.launchMs = Math.max(this.launchMs, performance.now() - started);
        return one;
      });
      launched.push(found);
    }
    return launched;
  }

  #tryAgain<Value>(work: (isLastTry: boolean) => Promise<Value>): Promise<Value> {
    return tryAgain(work, async (line) => {
      this.built.sandbox.log(line);
      await this.preparation.undo();
    });
  }

  /** Runs each step once, and takes every metric. */
  async launch(
    variant: CommandVariant,
    { isKept, parallelCores, onOutput, conduct = unwatched }: LaunchOptions,
    isLastTry = true,
  ): Promise<LaunchResult> {
    const { format } = this.benchmark;
    const found: LaunchResult = { values: [], missing: [], warnings: [], exit: null };
    const isFirst = isKept && !this.#printed.has(variant);
    const hasFigures = printsFigures(this.benchmark);
    const separatesErrors = this.#separatesErrors(variant);
    await this.reset(variant, conduct);

    let printed = '';
    for (const [index, { part, run }] of variant.steps.entries()) {
      await this.#removeResults();
      const subject = part ? `The step ${part}` : 'The command';
      const timing = await conduct(index + 1, (watch) =>
        this.time(subject, inShell(run), { env: variant.env, separatesErrors, watch }),
      );
      if (timing.exit?.code === 'machine' && !isLastTry) throw timing.exit;
      this.mayRunInParallel ||= mayRunInParallel(timing);
      const output = isFirst || hasFigures || onOutput ? await this.timer.output() : '';
      if (isFirst) this.#log(run, separatesErrors ? output + (await this.timer.errors()) : output);
      printed += output;
      if (format) await this.#addResults(found, { step: part, cores: parallelCores || undefined }, output, timing.exit);
      else if (timing.exit) throw timing.exit;
      // Threads side by side wait for each other too, so their waits stay in the time.
      const used = parallelCores > 1 && !timing.tookTurns ? { ...timing, time: timing.wall } : timing;
      for (const [metric, spec] of this.#metrics) {
        if (spec.pattern) addPattern(found, metric, spec, part, output, this.built.sandbox.folders.work);
        else if (!spec.size && !format) addTiming(found, metric, spec, part, used);
      }
    }
    if (isFirst) this.#printed.set(variant, Object.keys(variant.logs).length > 0 ? printed : '');
    onOutput?.(this.#withoutFolders(printed));

    for (const [metric, spec] of this.#metrics) {
      // A size is exact, and so measured once.
      if (spec.size && isFirst) await addSizes(found, metric, spec, this.built.sandbox.files);
      const isThere = [...found.values, ...found.missing].some((one) => one.metric === metric);
      const isUnasked = !this.benchmark.metrics && !format;
      if (spec.size || isThere || isUnasked) continue;
      const message = spec.pattern ? `No line of the output matches ${spec.pattern}` : `The results have no ${metric}.`;
      const error = new StepError(message, this.built.sandbox.errors.excerptOf(printed));
      found.missing.push({ part: null, metric, error });
    }
    return found;
  }

  /** Its measured launches are void, so the next is the first. */
  forget(variant: CommandVariant): void {
    this.#printed.delete(variant);
  }

  /** A named log as the variant's first measured launch left it, or null. It is free of the folders that tell the sides apart. */
  async readLog(variant: CommandVariant, file: string | undefined): Promise<string | null> {
    const bytes = file === undefined ? null : await this.built.sandbox.files.read(file, LIMITS.size);
    const text = file === undefined ? this.#printed.get(variant) : bytes && decodeText(bytes);
    return typeof text === 'string' ? this.#withoutFolders(text) : null;
  }

  #withoutFolders(text: string): string {
    const { work, scratch } = this.built.sandbox.folders;
    return replaceFolder(replaceFolder(text, work, '.'), scratch, '/tmp');
  }

  /** Patterns and compared logs see both streams. A plain command's result is its standard output alone. */
  #separatesErrors({ logs }: CommandVariant): boolean {
    const { format, output } = this.benchmark;
    if (format) return !output && !formatNamed(format)?.usesBothStreams;
    return !printsFigures(this.benchmark) && Object.values(logs).every(({ file }) => file);
  }

  /** A launch that writes no results must not be credited with the last one's. */
  async #removeResults(): Promise<void> {
    const { output } = this.benchmark;
    const paths = output ? (await this.built.sandbox.files.list([output])).map(({ path }) => path) : [];
    if (paths.length === 0) return;
    const command = removing(paths);
    const { exit } = await this.timer.run({ command, env: {}, subject: 'Removing old results', seconds: 60 });
    if (exit) throw exit;
  }

  async #addResults(
    found: LaunchResult,
    source: Pick<ResultSource, 'step' | 'cores'>,
    printed: string,
    exit: StepError | null,
  ): Promise<void> {
    const { benchmark } = this;
    const { sandbox } = this.built;
    const texts = benchmark.output ? await resultFiles(benchmark.output, sandbox.files) : [printed];
    if (texts.length === 0)
      throw exit ?? new StepError(`The command left no ${benchmark.output}.`, sandbox.errors.excerptOf(printed));
    try {
      addResults(found, texts.join('\n'), { ...source, benchmark, checkout: sandbox.folders.work });
    } catch (error) {
      throw exit ?? error;
    }
    if (exit && found.values.length + found.missing.length === 0) throw exit;
    found.exit ??= exit;
  }

  #log(line: string, printed: string): void {
    const output = new Output(this.built.sandbox.log, LOGGED_BYTES);
    output.add(Buffer.from(`$ ${line.trimEnd()}\n${printed.slice(0, LOGGED_BYTES)}`));
    output.flush();
  }
}

function addTiming(found: LaunchResult, name: string, { better }: Metric, part: string | null, timing: Timing): void {
  const metric = COMMAND_METRICS.find((one) => one === name) ?? 'time';
  // No process does without memory, so the system has not counted it.
  if (metric === 'memory' && timing.memory === 0) return;
  const unit = metric === 'memory' ? 'B' : 'ns';
  found.values.push({ part, metric, unit, value: timing[metric], direction: better ?? 'smaller' });
}
