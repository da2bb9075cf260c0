import { StepError } from '@perfbot/contracts';
import type { JobSandbox } from '../../job-sandbox.js';
import { SYSTEM } from '../system.js';
import { parseCoreList } from './cores.js';

/** As a program in the sandbox sees them. Null is no limit. */
export interface AppliedLimits {
  memoryBytes: number | null;
  processes: number | null;
  cores: number[];
  hasPerl: boolean;
}

const SECONDS = 60;
/** Each limit from its file in cgroup v2, or else in v1. Only the shell's own commands are used. */
const SCRIPT = `cd /sys/fs/cgroup 2>/dev/null
first() { for file; do if [ -r "$file" ] && read -r value < "$file"; then echo "$value"; return; fi; done; echo max; }
{ first memory.max memory/memory.limit_in_bytes
  first pids.max pids/pids.max
  command -v perl || echo
  while read -r name value; do [ "$name" != Cpus_allowed_list: ] || echo "$value"; done < /proc/self/status
} >&4; exit 0`;

/** Rejects where the sandbox can't run a program. It is closed afterwards. */
export async function readLimits(sandbox: JobSandbox, cores: number[]): Promise<AppliedLimits> {
  try {
    if (SYSTEM !== 'Linux' && !sandbox.rules.isContainer)
      return { memoryBytes: null, processes: null, cores: [], hasPerl: true };
    if (cores.length > 0) await sandbox.pin(cores);
    const answer = await sandbox
      .forStep({ subject: 'Its shell', seconds: SECONDS })
      .run({ command: ['sh', '-c', SCRIPT], env: {} });
    const [memory, most, perl, allowed] = answer.split('\n');
    const limitOf = (text = ''): number | null => (Number(text) < 2 ** 60 ? Number(text) : null);
    const pinned = allowed ? parseCoreList(allowed) : [];
    return { memoryBytes: limitOf(memory), processes: limitOf(most), cores: pinned, hasPerl: Boolean(perl) };
  } catch (error) {
    throw error instanceof StepError ? new Error(`${error.message} ${error.excerpt}`.trim()) : error;
  } finally {
    await sandbox.close();
  }
}
