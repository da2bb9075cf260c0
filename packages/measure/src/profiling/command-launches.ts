import { type Count, type Recording, recordingOf, type StackSample, withUnseen } from '@perfbot/profile';
import { LAUNCH_SECONDS } from '../commands/player.js';
import { Preparation } from '../commands/preparation.js';
import { Timer, type Timing } from '../commands/timer.js';
import type { JobContext } from '../job-context.js';
import type { Stage } from '../stage.js';
import { type Errand, emptyFolder, pathOf, readText, shell } from './errand.js';
import { countingCommand, type Perf, readCounts, readSamples, samplingCommand } from './perf.js';
import type { CommandSubject } from './subject.js';

/** Each holds a copy of the stack, so a long command is sampled more thinly. */
const SAMPLES = 1000;
const HERTZ = { least: 1, most: 1999 };
const MAX_REPEATS = 50;
/** With a reset before every launch, each one needs perf afresh. */
const MAX_RECORDS = 5;
/** Runs the steps `$2` times, and leaves in `$1` the user and kernel time that they took. */
const REPEAT = `file=$1 left=$2; shift 2
while [ "$((left -= 1))" -ge 0 ]; do for step; do sh -ec "$step" || exit; done; done
times > "$file"`;

/** One side's launches of a command, in a profiling pass. Its methods reject with a `StepError`. */
export class CommandLaunches {
  readonly #timer: Timer;
  readonly #preparation: Preparation;
  #cpuNs = 0;
  readonly #errand: Errand = (subject, command) =>
    this.#run(subject, command, {}, this.context.settings.limits.callSeconds);

  constructor(
    private readonly context: JobContext,
    private readonly subject: CommandSubject,
    private readonly stage: Stage,
  ) {
    this.#timer = new Timer(stage);
    const runLine = (line: string, env: Record<string, string>): Promise<Timing> =>
      this.#run('The preparation', ['sh', '-ec', line], env, context.settings.limits.buildSeconds);
    this.#preparation = new Preparation(subject.benchmark, this.#timer, runLine, context.sandbox.kind === 'docker');
  }

  /** It is prepared again, since a later benchmark may have overwritten what this one needs. */
  async takeTurn(work: () => Promise<unknown>): Promise<void> {
    await this.#preparation.provide(this.subject.way);
    await work();
    await this.#preparation.endTurn();
  }

  /** What the kernel counts for any process, with no perf about. */
  async countUsage(): Promise<Count[]> {
    const used = { cpu: 0, pageFaults: 0, contextSwitches: 0 };
    await this.#reset();
    for (const { run } of this.subject.way.steps) {
      const timing = await this.#launch(['sh', '-ec', run]);
      for (const name of ['cpu', 'pageFaults', 'contextSwitches'] as const) used[name] += timing[name];
    }
    this.#cpuNs = used.cpu;
    return [
      { name: 'cpu-time', unit: 'ns', value: used.cpu },
      { name: 'page-faults', unit: '', value: used.pageFaults },
      { name: 'context-switches', unit: '', value: used.contextSwitches },
    ];
  }

  async countEvents(perf: Perf): Promise<Count[]> {
    const totals = new Map<string, Count>();
    await this.#reset();
    for (const { run } of this.subject.way.steps) {
      await emptyFolder(this.stage, this.#errand);
      await this.#launch(countingCommand(this.stage, perf, ['sh', '-ec', run], false));
      for (const count of await readCounts(this.stage, perf.events, 1))
        totals.set(count.name, { ...count, value: count.value + (totals.get(count.name)?.value ?? 0) });
    }
    return [...totals.values()];
  }

  /** Of the CPU time of one launch. */
  async sample(perf: Perf): Promise<Recording> {
    const { reset, steps } = this.subject.way;
    if (this.#cpuNs === 0) await this.countUsage();
    const seconds = Math.max(this.#cpuNs, 1) / 1e9;
    const hertz = Math.round(Math.min(HERTZ.most, Math.max(HERTZ.least, SAMPLES / seconds)));
    const wanted = Math.max(1, Math.round(SAMPLES / hertz / seconds));
    const [records, repeats] = reset ? [Math.min(MAX_RECORDS, wanted), 1] : [1, Math.min(MAX_REPEATS, wanted)];
    const repeated = shell(REPEAT, pathOf(this.stage, 'times'), `${repeats}`, ...steps.map(({ run }) => run));

    const samples: StackSample[] = [];
    let [user, kernel] = [0, 0];
    for (let record = 0; record < records; record++) {
      await this.#reset();
      await emptyFolder(this.stage, this.#errand);
      await this.#launch(samplingCommand(this.stage, perf, 'dwarf', hertz, repeated), repeats * steps.length);
      for (const { command, frames, atNs } of await readSamples(this.stage, this.#errand))
        samples.push({ atNs, frames: [{ name: command, file: '' }, ...frames] });
      const times = [...(await readText(this.stage, 'times')).matchAll(/(\d{1,9})m(\d{1,9}[.,]?\d*)s/g)];
      const [inUser = 0, inKernel = 0] = times
        .slice(2)
        .map(([, m, s]) => 60 * Number(m) + Number(s?.replace(',', '.')));
      [user, kernel] = [user + inUser, kernel + inKernel];
    }
    const userNs = (samples.length * 1e9) / hertz / (records * repeats);
    const kernelShare = user > 0 ? kernel / (user + kernel) : 0;
    return withUnseen(recordingOf(samples, userNs / (1 - kernelShare)), '(kernel)', kernelShare);
  }

  close(): Promise<void> {
    return this.#timer.close();
  }

  async #reset(): Promise<void> {
    const { reset } = this.subject.way;
    if (reset) await this.#launch(['sh', '-ec', reset]);
  }

  #launch(command: string[], times = 1): Promise<Timing> {
    const { benchmark, way } = this.subject;
    return this.#run('The command', command, way.env, times * (benchmark.timeout ?? LAUNCH_SECONDS));
  }

  async #run(subject: string, command: string[], own: Record<string, string>, limit: number): Promise<Timing> {
    const env = this.context.variablesFor(this.stage.launcher.box, own);
    const timing = await this.#timer.run({ command, env, subject, seconds: this.context.secondsWithin(limit) });
    if (timing.exit) throw timing.exit;
    return timing;
  }
}
