import type { Language } from '../language.js';
import { discover } from './discovery.js';
import { cppHarness } from './harness.js';
import { syntax } from './syntax.js';
import { BUILD_VARIABLES } from './toolchain.js';

export const language: Language = {
  ...syntax,
  toolchain: cppHarness.toolchain,
  harness: cppHarness,
  discover,
  frameworks: ['Google Benchmark'],
  hostVariables: new RegExp(`^(${BUILD_VARIABLES.join('|')})$`),
  outputSigns: {
    outOfMemory: [/instance of 'std::bad_alloc'/],
    noise: [
      /^g?make(\[\d+\])?: (\*\*\* \[|Target .* not remade)/,
      /^\[ *\d+%\] (Building|Built|Linking) /,
      /^-- (Performing Test|Looking for|Detecting|Check for working) |^See also ".*\/CMake\w+\.log"|^Not searching for unused/,
    ],
  },
};
