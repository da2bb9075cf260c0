import type { Language } from '../language.js';
import { googleBenchmarkSuites } from './discovery.js';

export const cpp: Language = { name: 'C++', toolchain: [], suggest: googleBenchmarkSuites };
