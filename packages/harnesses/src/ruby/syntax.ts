import type { Syntax } from '../syntax.js';

export const syntax: Syntax = { name: 'Ruby' };
