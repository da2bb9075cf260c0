import { release, version } from 'node:os';
import type { StepSandbox } from '../sandbox.js';
import { capture } from './commands.js';
import { SYSTEM } from './system.js';

const OS_RELEASE = '{ cat /etc/os-release || echo "PRETTY_NAME=$(uname -sr)"; } >&4 2>/dev/null';

const known = new Map<string, string>();

/** The system as programs in a sandbox of that image see it. */
export async function describeSystem(sandbox: StepSandbox, imageId: string): Promise<string> {
  const system = known.get(imageId) ?? (await askSystem(sandbox));
  known.set(imageId, system);
  return system;
}

async function askSystem(sandbox: StepSandbox): Promise<string> {
  const system = sandbox.hostVariables ? SYSTEM : 'Linux';
  if (system === 'Windows') return `${version()} (${release()})`;
  if (system === 'macOS') {
    const { output } = await capture(sandbox, { command: ['sw_vers', '-productVersion'], env: {} });
    if (output) return `macOS ${output.trim()}`;
  }
  const osRelease = await sandbox.run({ command: ['sh', '-c', OS_RELEASE], env: {} });
  return /^PRETTY_NAME="?([^"\n]+)/m.exec(osRelease)?.[1] ?? 'unknown';
}
