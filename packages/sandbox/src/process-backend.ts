import type { SandboxBackend } from './sandbox.js';
import { type HostEnvironment, networkVariables, toolchainVariables } from './system/host-environment.js';
import { openProcessSandbox } from './system/process-sandbox.js';
import { SYSTEM } from './system/system.js';

/** Plain processes of the current user. It ends what it starts, and on Linux pins cores, but isolates nothing. */
export function createProcessBackend(hostEnv: HostEnvironment, inherited: RegExp[] = []): SandboxBackend {
  return {
    kind: 'process',
    prepare: async () => ({
      id: `host ${SYSTEM} ${process.arch} node ${process.version}`,
      architecture: process.arch,
      isEmulated: false,
      bytes: 0,
      wasPulled: false,
    }),
    removeImage: async () => true,
    watch: async () => ({ isUnbroken: async () => true, close: () => {} }),
    grant: async () => {},
    reap: async () => {},
    async open(spec) {
      // Node reads its extra certificates at every start, which takes longer than the start itself.
      const network = spec.network === 'none' ? {} : networkVariables(hostEnv);
      return openProcessSandbox(spec.folders, { ...toolchainVariables(hostEnv, inherited), ...network });
    },
  };
}
