import type { StackSample } from '@perfbot/contracts';
import { inShell } from '@perfbot/sandbox';
import { type BuiltSide, CommandLauncher, type CommandVariant } from '@perfbot/timing';
import type { Count } from '../counters.js';
import { type Recording, recordingOf, withUnseen } from '../recording.js';
import { isCounted } from './is-counted.js';
import { countingCommand, type Perf, readCounts, readSamples, samplingCommand } from './perf.js';
import { ProfileFolder, script } from './profile-folder.js';
import type { CommandSubject } from './subject.js';

/** Each holds a copy of the stack, so a long command is sampled more thinly. */
const SAMPLES = 1000;
const HERTZ = { least: 1, most: 1999 };
const MAX_REPEATS = 50;
/** With a reset before every launch, each one needs perf afresh. */
const MAX_RECORDS = 5;
/** The name that the shell of `REPEAT` takes, by which its samples are told from the command's. */
const REPEATER = 'perfbot-repeat';
/** Runs the steps `$2` times, and leaves in `$1` the user and kernel time that they took. */
const REPEAT = `file=$1 left=$2; shift 2
printf ${REPEATER} 2> /dev/null > /proc/self/comm
while [ "$((left -= 1))" -ge 0 ]; do for step; do sh -ec "$step" || exit; done; done
times > "$file"`;

/** One side's launches of a command, for its profile. Its methods reject with a `StepError`. */
export class CommandProfiler extends CommandLauncher {
  #cpuNs = 0;
  readonly #variant: CommandVariant;
  readonly #folder: ProfileFolder;

  constructor({ benchmark, variant }: CommandSubject, side: BuiltSide) {
    super(benchmark, side);
    const seconds = side.sandbox.rules.limits.callSeconds;
    this.#variant = variant;
    this.#folder = new ProfileFolder(side.sandbox, (subject, command) => this.run(subject, command, { seconds }));
  }

  /** It is prepared again, since a later benchmark may have overwritten what this one needs. */
  async takeTurn(work: () => Promise<unknown>): Promise<void> {
    await this.preparation.provide(this.#variant);
    await work();
    await this.preparation.endTurn();
  }

  /** What the kernel counts for any process, with no perf about. */
  async countUsage(): Promise<Count[]> {
    const used = { cpu: 0, pageFaults: 0, contextSwitches: 0 };
    await this.reset(this.#variant);
    for (const { run } of this.#variant.steps) {
      const timing = await this.#launch(inShell(run));
      for (const name of ['cpu', 'pageFaults', 'contextSwitches'] as const) used[name] += timing[name];
    }
    this.#cpuNs = used.cpu;
    return [
      { name: 'cpu-time', unit: 'ns', value: used.cpu },
      { name: 'page-faults', unit: '', value: used.pageFaults },
      { name: 'context-switches', unit: '', value: used.contextSwitches },
    ].filter(isCounted);
  }

  async countEvents(perf: Perf): Promise<Count[]> {
    const totals = new Map<string, Count>();
    await this.reset(this.#variant);
    for (const { run } of this.#variant.steps) {
      await this.#folder.empty();
      await this.#launch(countingCommand(this.#folder, perf, inShell(run), false));
      for (const count of await readCounts(this.#folder, perf.events, 1))
        totals.set(count.name, { ...count, value: count.value + (totals.get(count.name)?.value ?? 0) });
    }
    return [...totals.values()];
  }

  /** Of the CPU time of one launch. */
  async sample(perf: Perf): Promise<Recording> {
    const { reset, steps } = this.#variant;
    if (this.#cpuNs === 0) await this.countUsage();
    const seconds = Math.max(this.#cpuNs, 1) / 1e9;
    const hertz = Math.round(Math.min(HERTZ.most, Math.max(HERTZ.least, SAMPLES / seconds)));
    const wanted = Math.max(1, Math.round(SAMPLES / hertz / seconds));
    const [records, repeats] = reset ? [Math.min(MAX_RECORDS, wanted), 1] : [1, Math.min(MAX_REPEATS, wanted)];
    const repeated = script(REPEAT, `${this.#folder.path}times`, `${repeats}`, ...steps.map(({ run }) => run));

    const samples: StackSample[] = [];
    let [user, kernel] = [0, 0];
    for (let record = 0; record < records; record++) {
      await this.reset(this.#variant);
      await this.#folder.empty();
      await this.#launch(samplingCommand(this.#folder, perf, 'dwarf', hertz, repeated), repeats * steps.length);
      for (const { command, frames, atNs } of await readSamples(this.#folder))
        if (command !== REPEATER) samples.push({ atNs, frames: [{ name: command, file: '' }, ...frames] });
      const times = [...(await this.#folder.readText('times')).matchAll(/(\d{1,9})m(\d{1,9}[.,]?\d*)s/g)];
      const [inUser = 0, inKernel = 0] = times
        .slice(2)
        .map(([, m, s]) => 60 * Number(m) + Number(s?.replace(',', '.')));
      [user, kernel] = [user + inUser, kernel + inKernel];
    }
    const userNs = (samples.length * 1e9) / hertz / (records * repeats);
    const kernelShare = user > 0 ? kernel / (user + kernel) : 0;
    return withUnseen(recordingOf(samples, userNs / (1 - kernelShare)), '(kernel)', kernelShare);
  }

  #launch(command: string[], times = 1): ReturnType<CommandLauncher['run']> {
    return this.run('The command', command, { env: this.#variant.env, seconds: times * this.seconds });
  }
}
