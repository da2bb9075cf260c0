import type { Language } from '../language.js';
import { RUBY } from './toolchain.js';

export const ruby: Language = { name: 'Ruby', toolchain: [RUBY], hostVariables: /^RBENV_\w+$/ };
