// The one list. A new language is its folder, and its name here.

import type { OutputSigns } from '@perfbot/sandbox';
import { createCommandHarness } from './commands/harness.js';
import { cpp } from './cpp/language.js';
import { csharp } from './csharp/language.js';
import { go } from './go/language.js';
import { java } from './java/language.js';
import { javascriptHarness } from './javascript/harness.js';
import { javascript } from './javascript/language.js';
import type { Language } from './language.js';
import { python } from './python/language.js';
import { ruby } from './ruby/language.js';
import { rust } from './rust/language.js';

export const LANGUAGES: readonly Language[] = [javascript, csharp, go, rust, python, cpp, java, ruby];

export const SLICING_HARNESSES = LANGUAGES.flatMap(({ harness }) => harness ?? []);

export const commandHarness = createCommandHarness(LANGUAGES, javascriptHarness);

export const OUTPUT_SIGNS: OutputSigns = {
  outOfMemory: LANGUAGES.flatMap(({ signs }) => signs?.outOfMemory ?? []),
  noise: LANGUAGES.flatMap(({ signs }) => signs?.noise ?? []),
};
