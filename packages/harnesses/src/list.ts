// The one list. A new language is its folder, and its name here.

import type { OutputSigns } from '@perfbot/sandbox';
import { createCommandHarness } from './commands/harness.js';
import { cpp } from './cpp/index.js';
import { csharp } from './csharp/index.js';
import { go } from './go/index.js';
import { java } from './java/index.js';
import { javascriptHarness } from './javascript/harness.js';
import { javascript } from './javascript/index.js';
import type { Language } from './language.js';
import { python } from './python/index.js';
import { ruby } from './ruby/index.js';
import { rust } from './rust/index.js';

export const LANGUAGES: readonly Language[] = [javascript, csharp, go, rust, python, cpp, java, ruby];

export const SLICING_HARNESSES = LANGUAGES.flatMap(({ harness }) => harness ?? []);

export const commandHarness = createCommandHarness(LANGUAGES, javascriptHarness);

export const OUTPUT_SIGNS: OutputSigns = {
  outOfMemory: LANGUAGES.flatMap(({ signs }) => signs?.outOfMemory ?? []),
  noise: LANGUAGES.flatMap(({ signs }) => signs?.noise ?? []),
};
