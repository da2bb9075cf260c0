import type { Language } from '../language.js';
import { syntax } from './syntax.js';
import { RUBY } from './toolchain.js';

export const language: Language = { ...syntax, toolchain: [RUBY], hostVariables: /^RBENV_\w+$/ };
