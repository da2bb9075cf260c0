import { cpus, release, totalmem, type } from 'node:os';
import type { Machine } from '@perfbot/contracts';
import { readTopology, type StepSandbox } from '@perfbot/sandbox';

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

const systems = new Map<string, string>();

/** The system as programs in a sandbox of that image see it. */
export async function describeSystem(sandbox: StepSandbox, imageId: string): Promise<string> {
  const system = systems.get(imageId) ?? (await askSystem(sandbox));
  systems.set(imageId, system);
  return system;
}

async function askSystem(sandbox: StepSandbox): Promise<string> {
  const script = '{ cat /etc/os-release || echo "PRETTY_NAME=$(uname -sr)"; } >&4 2>/dev/null';
  const osRelease = await sandbox.run({ command: ['sh', '-c', script], env: {} });
  return /^PRETTY_NAME="?([^"\n]+)/m.exec(osRelease)?.[1] ?? 'unknown';
}
