import type { Language } from '../language.js';
import { suggest } from './discovery.js';
import { syntax } from './syntax.js';
import { GO } from './toolchain.js';

export const language: Language = {
  ...syntax,
  toolchain: [GO],
  suggest,
  hostVariables: /^GO(ROOT|PATH|CACHE|MODCACHE|PROXY)$/,
};
