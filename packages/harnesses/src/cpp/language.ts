import type { Language } from '../language.js';
import { suggest } from './discovery.js';
import { syntax } from './syntax.js';

export const language: Language = { ...syntax, toolchain: [], suggest };
