import type { Language } from '../language.js';
import { buildForCommands } from './building/build-repository.js';
import { discover } from './discovery/find-files.js';
import { findScripts } from './discovery/find-scripts.js';
import { examples } from './examples.js';
import { javascriptHarness } from './harness.js';
import { serverSampler } from './profiling/server-sampler.js';
import { syntax } from './syntax.js';
import { NODE_TOOLCHAIN } from './toolchain.js';

export const language: Language = {
  ...syntax,
  toolchain: NODE_TOOLCHAIN,
  harness: javascriptHarness,
  discover,
  findScripts,
  frameworks: ['vitest', 'mitata', 'benchmark.js', 'tinybench'],
  examples,
  buildForCommands,
  serverSampler,
  hostVariables: /^(p?npm_config_(registry|cache|cafile|userconfig)|(COREPACK|NVM|FNM|NODENV|VOLTA)_\w+|N_PREFIX)$/i,
  registry: { id: 'npm', variable: 'PERFBOT_NPM_REGISTRY' },

  outputSigns: {
    outOfMemory: [/JavaScript heap out of memory/],
    noise: [
      /^npm (warn|notice)\b/i,
      /^npm (error|ERR!) (A complete log|path |location |workspace |command |Lifecycle script|code \d+$)/,
      /^info Visit /,
      /^\s+at .*\bnode:internal\b/,
      /^\s*\d+: 0x[0-9a-f]+ /,
      /^Node\.js v\d/,
    ],
  },

  networkVariables: async ({ proxy, mirror, caBundle }) => ({
    ...(proxy && {
      NODE_USE_ENV_PROXY: '1',
      YARN_HTTP_PROXY: proxy.origin,
      YARN_HTTPS_PROXY: proxy.origin,
      YARN_UNSAFE_HTTP_WHITELIST: '*.mirror.invalid',
    }),
    ...(mirror && { npm_config_registry: mirror, pnpm_config_registry: mirror, BUN_CONFIG_REGISTRY: mirror }),
    ...(caBundle && { NODE_EXTRA_CA_CERTS: caBundle }),
  }),
};
