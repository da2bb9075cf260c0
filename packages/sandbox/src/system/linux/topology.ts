import { readFile } from 'node:fs/promises';
import { parseCoreList } from './cores.js';

export interface PhysicalCore {
  /** Its hyper-threads, by the numbers that the kernel gives them. */
  threads: number[];
  /** Means something only beside another core's. */
  speed: number;
}

/** The physical cores that these threads belong to. Where sysfs doesn't tell, each is a core like the others. */
export async function readTopology(allowed: number[], devices = '/sys/devices'): Promise<PhysicalCore[]> {
  const read = (path: string): Promise<string> =>
    readFile(`${devices}/${path}`, 'utf8').then(
      (text) => text.trim(),
      () => '',
    );
  const listAt = (path: string): Promise<number[]> => read(path).then((text) => (text ? parseCoreList(text) : []));
  // Intel's efficiency cores can have the clock rate of the others, and no capacity of their own.
  const efficient = await listAt('cpu_atom/cpus');
  const cores: PhysicalCore[] = [];
  for (const thread of allowed) {
    if (cores.some(({ threads }) => threads.includes(thread))) continue;
    const folder = `system/cpu/cpu${thread}`;
    const siblings = await listAt(`${folder}/topology/thread_siblings_list`);
    const capacity = Number(await read(`${folder}/cpu_capacity`)) || 1;
    const hertz = Number(await read(`${folder}/cpufreq/cpuinfo_max_freq`)) || 1;
    cores.push({
      threads: allowed.filter((one) => one === thread || siblings.includes(one)),
      speed: capacity * hertz * (efficient.includes(thread) ? 0.5 : 1),
    });
  }
  return cores;
}
