import type { StackSample } from '@perfbot/contracts';
import { quoted, SERVER_SAMPLERS } from '@perfbot/harnesses';
import { sum } from '@perfbot/stats';
import { type ComparedSide, type Endpoint, type Load, Server } from '@perfbot/timing';
import type { Count } from '../counters.js';
import { type Recording, recordingOf, withUnseen } from '../recording.js';
import { countingCommand, type Perf, readCounts, readSamples, samplingCommand } from './perf.js';
import { ProfileFolder, script } from './profile-folder.js';

const HERTZ = 999;
/** A runtime's sampler that sees less of the server's CPU time is in a launcher, such as a package manager. */
const OWN_SHARE = 0.5;
/** Makes the file `$2`, and waits for ten seconds at most while any file ends in `$3`. */
const SIGNAL = `cd "$1"; : > "$2"; left=500
while [ "$((left -= 1))" -gt 0 ] && ls -- *."$3" > /dev/null 2>&1; do sleep 0.02; done`;
/** perf attends to the server for as long as its own command runs. */
const HOLD = 'cd "$1"; mv perf.waiting perf.sampling; until [ -e stop ]; do sleep 0.02; done';
const ATTACH = 'folder=$1; shift; : > "$folder/perf.waiting"; ("$@"; rm -f "$folder"/perf.*ing) &';

export interface Stretch {
  load: Load;
  rounds: number;
}

/** One side's launches of a service, for its profile. Its methods reject with a `StepError`. */
export class ServiceProfiler {
  readonly server: Server;
  readonly #folder: ProfileFolder;

  constructor(
    endpoint: Endpoint,
    private readonly side: ComparedSide,
  ) {
    this.server = new Server(endpoint, side, { server: [], generator: [] });
    this.#folder = new ProfileFolder(side.sandbox, (subject, command) =>
      this.server.sandbox.run(subject, command.map(quoted).join(' ')),
    );
  }

  /** A launch whose runtimes' samplers are at hand, and off. */
  async withLaunch<Value>(work: () => Promise<Value>): Promise<Value> {
    const { server, side } = this;
    const given = side.variables(server.endpoint.benchmark.env);
    const own = SERVER_SAMPLERS.map((one) => one.variables(this.#folder.path, side.sandbox.folders.tools, given));
    try {
      await server.sandbox.open();
      await this.#folder.empty();
      await server.start(Object.assign({}, ...own));
      return await work();
    } finally {
      await server.sandbox.stop();
    }
  }

  /** For one request, from the kernel's accounts. */
  async load({ load, rounds }: Stretch): Promise<{ requests: number; cpuNs: number; counts: Count[] }> {
    const before = await this.server.usage();
    let requests = 0;
    for (let round = 0; round < rounds; round++) requests += (await this.server.load(load)).starts.length;
    const after = await this.server.usage();
    const cpuNs = (after.reading.serverNs - before.reading.serverNs) / requests;
    const rise = (name: 'pageFaults' | 'contextSwitches'): number => Math.max(0, after[name] - before[name]) / requests;
    const counts = [
      { name: 'cpu-time', unit: 'ns', value: cpuNs },
      { name: 'page-faults', unit: '', value: rise('pageFaults') },
      { name: 'context-switches', unit: '', value: rise('contextSwitches') },
    ];
    return { requests, cpuNs, counts: cpuNs > 0 ? counts : [] };
  }

  async count(stretch: Stretch, perf: Perf): Promise<Count[]> {
    if (perf.events.length === 0) return (await this.load(stretch)).counts;
    const counting = (hold: string[]): string[] => countingCommand(this.#folder, perf, hold, false);
    const { requests, counts } = await this.#underPerf(counting, stretch);
    return [...(await readCounts(this.#folder, perf.events, requests)), ...counts];
  }

  /** Of the CPU time of one request: by the server's runtime if that can, or else by perf. */
  async sample(stretch: Stretch, perf: Perf): Promise<{ profiler: string; recording: Recording } | null> {
    const folder = this.#folder;
    if ((await folder.list('*.waiting')).length > 0) {
      await this.#signal('start', 'waiting');
      const { requests, cpuNs } = await this.load(stretch);
      await this.#signal('stop', 'sampling');
      for (const { name, read } of SERVER_SAMPLERS) {
        const texts = await Promise.all((await folder.list(`*.${name}`)).map((file) => folder.readText(file)));
        const processes = texts.map((text) => read(text, this.side.sandbox.folders.work));
        const seenNs = sum(processes.map((one) => one.cpuNs)) / requests;
        const samples = processes.flatMap((one) => one.samples);
        if (seenNs > OWN_SHARE * cpuNs) return { profiler: name, recording: recordingOf(samples, cpuNs || seenNs) };
      }
      await folder.empty();
    }
    if (!perf.path) return null;
    const sampling = (hold: string[]): string[] => samplingCommand(folder, perf, 'dwarf', HERTZ, hold);
    const { requests, cpuNs } = await this.#underPerf(sampling, stretch);
    const samples = (await readSamples(folder)).map(
      ({ command, frames, atNs }): StackSample => ({ atNs, frames: [{ name: command, file: '' }, ...frames] }),
    );
    const userNs = (samples.length * 1e9) / HERTZ / requests;
    return { profiler: 'perf', recording: withUnseen(recordingOf(samples, cpuNs), '(kernel)', 1 - userNs / cpuNs) };
  }

  async #underPerf(around: (hold: string[]) => string[], stretch: Stretch): ReturnType<ServiceProfiler['load']> {
    const { path } = this.#folder;
    const { pids } = await this.server.usage();
    const own = `${path}perf`;
    const command = around(script(HOLD, own)).toSpliced(2, 0, '--pid', pids.join());
    await this.#folder.run('Starting perf', script(`rm -rf "$1"; mkdir "$1"; ${ATTACH}`, own, ...command));
    await this.#signal('start', 'waiting', own);
    const loaded = await this.load(stretch);
    await this.#signal('stop', 'sampling', own);
    return loaded;
  }

  #signal(file: string, state: string, folder = this.#folder.path): Promise<unknown> {
    return this.#folder.run('Switching the profiler', script(SIGNAL, folder, file, state));
  }
}
