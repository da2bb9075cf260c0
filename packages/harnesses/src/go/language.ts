import type { Language } from '../language.js';
import { discover } from './discovery.js';
import { goHarness } from './harness.js';
import { syntax } from './syntax.js';

export const language: Language = {
  ...syntax,
  toolchain: goHarness.toolchain,
  harness: goHarness,
  discover,
  frameworks: ['go test'],
  hostVariables:
    /^(GO(ROOT|PATH|CACHE|MODCACHE|ENV|FLAGS|TOOLCHAIN|EXPERIMENT|AMD64|ARM64|111MODULE|PRIVATE|INSECURE|(NO)?(PROXY|SUMDB))|CGO_\w+)$/,
  outputSigns: { outOfMemory: [/^fatal error: (runtime: )?out of memory/m], noise: [/^go: downloading /] },
  registry: { id: 'go', variable: 'PERFBOT_GO_PROXY' },
  networkVariables: async ({ mirror }) => ({ ...(mirror && { GOPROXY: mirror }) }),
};
