import type { Language } from '../language.js';
import { googleBenchmarkSuites } from './suites.js';

export const cpp: Language = { name: 'C++', toolchain: [], suggest: googleBenchmarkSuites };
