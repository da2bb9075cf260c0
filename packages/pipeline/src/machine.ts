import { cpus, release, totalmem, type } from 'node:os';
import type { Machine } from '@perfbot/contracts';
import { readTopology } from '@perfbot/sandbox';

export async function describeHardware(): Promise<Omit<Machine, 'system' | 'sandbox' | 'image' | 'pinnedCores'>> {
  const cores = cpus();
  return {
    architecture: process.arch,
    cpu: cores[0]?.model.trim() || 'unknown',
    logicalCores: cores.length,
    physicalCores: (await readTopology([...cores.keys()])).length,
    memoryBytes: totalmem(),
    kernel: `${type()} ${release()}`,
  };
}
