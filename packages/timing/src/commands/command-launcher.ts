import type { Benchmark } from '@perfbot/config';
import { inShell } from '@perfbot/sandbox';
import type { BuiltSide } from '../built-side.js';
import { Preparation } from './preparation.js';
import { type TimedCommand, Timer, type Timing, type Watch } from './timer.js';
import type { CommandVariant } from './variants.js';

const LAUNCH_SECONDS = 600;

/** Decides when and how a stage of a launch is timed. Stage 0 is the reset, and the steps follow. */
export type Conductor = (stage: number, time: (watch?: Watch) => Promise<Timing>) => Promise<Timing>;

export const unwatched: Conductor = (_, time) => time();

/** Launches a benchmark's commands on one side, to time or to profile them. Its methods reject with a `StepError`. */
export class CommandLauncher {
  readonly timer: Timer;
  readonly preparation: Preparation;
  /** The limit for one launch. */
  readonly seconds: number;

  /** `onPrepared` follows each line of the preparation, even one that fails. */
  constructor(
    benchmark: Benchmark,
    private readonly side: BuiltSide,
    onPrepared?: (line: string) => Promise<void>,
  ) {
    const { limits, isContainer } = side.sandbox.rules;
    this.timer = new Timer(side.sandbox);
    this.seconds = benchmark.timeout ?? LAUNCH_SECONDS;
    this.preparation = new Preparation(benchmark, this.timer, isContainer, async (line, env) => {
      const { exit } = await this.time('The preparation', inShell(line), { env, seconds: limits.buildSeconds });
      await onPrepared?.(line);
      if (exit) throw exit;
    });
  }

  time(subject: string, command: string[], options: Partial<TimedCommand>): Promise<Timing> {
    return this.timer.run({
      subject,
      command,
      seconds: this.seconds,
      ...options,
      env: this.side.variables(options.env),
    });
  }

  /** As `time`, for a command that must succeed. */
  async run(subject: string, command: string[], options: Partial<TimedCommand>): Promise<Timing> {
    const timing = await this.time(subject, command, options);
    if (timing.exit) throw timing.exit;
    return timing;
  }

  async reset({ reset, env }: CommandVariant, conduct = unwatched): Promise<void> {
    if (reset) await conduct(0, (watch) => this.run('The reset', inShell(reset), { env, watch }));
  }
}
