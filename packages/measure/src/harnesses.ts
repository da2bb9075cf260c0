import { type Harness, StepError } from '@perfbot/harness';
import { javascriptHarness } from '@perfbot/harness-js';
import type { Request } from '@perfbot/results';
import type { PipelineSettings } from './settings.js';

type Language = keyof PipelineSettings['images'];

export function languageOf({ snippet }: Request): Language {
  return snippet && snippet.language !== 'csharp' ? 'javascript' : 'csharp';
}

export function harnessFor(language: Language): Harness {
  if (language === 'csharp') throw new StepError('This version runs JavaScript and TypeScript snippets only.');
  return javascriptHarness;
}
