import type { Language } from '../language.js';
import { findJavascriptFiles } from './discovery/find-files.js';
import { buildForCommands, javascriptHarness } from './harness.js';
import { NODE_TOOLCHAIN } from './toolchain.js';

export const javascript: Language = {
  name: 'JavaScript',
  toolchain: NODE_TOOLCHAIN,
  harness: javascriptHarness,
  buildForCommands,
  hostVariables: /^(npm_config_(registry|cache|cafile|userconfig)|(COREPACK|NVM|FNM|NODENV|VOLTA)_\w+|N_PREFIX)$/i,
  registry: { id: 'npm', variable: 'PERFBOT_NPM_REGISTRY' },

  signs: {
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

  async discover(files) {
    const { globs, unread } = await findJavascriptFiles(files);
    const comment = unread > 0 ? `Files that might be benchmarks too, but were not read: ${unread}.` : undefined;
    return globs.length > 0 ? [{ name: 'javascript', suite: { benchmarks: [{ javascript: globs }] }, comment }] : [];
  },

  networkVariables: async ({ proxy, mirror, caBundle }) => ({
    ...(proxy && {
      NODE_USE_ENV_PROXY: '1',
      YARN_HTTP_PROXY: proxy.origin,
      YARN_HTTPS_PROXY: proxy.origin,
      YARN_UNSAFE_HTTP_WHITELIST: '*.mirror.invalid',
    }),
    ...(mirror && { npm_config_registry: mirror }),
    ...(caBundle && { NODE_EXTRA_CA_CERTS: caBundle }),
  }),
};
