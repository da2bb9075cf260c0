import type { Language } from '../language.js';
import { goSuites } from './discovery.js';
import { GO } from './toolchain.js';

export const go: Language = {
  name: 'Go',
  toolchain: [GO],
  suggest: goSuites,
  hostVariables: /^GO(ROOT|PATH|CACHE|MODCACHE|PROXY)$/,
};
