import type { Harness } from '@perfbot/harness';
import { dotnetHarness } from '@perfbot/harness-dotnet';
import { javascriptHarness } from '@perfbot/harness-js';
import type { Request } from '@perfbot/results';
import type { PipelineSettings } from './settings.js';

type Language = keyof PipelineSettings['images'];

export function languageOf({ snippet }: Request): Language {
  return snippet && snippet.language !== 'csharp' ? 'javascript' : 'csharp';
}

export function harnessFor(language: Language): Harness {
  return language === 'csharp' ? dotnetHarness : javascriptHarness;
}
