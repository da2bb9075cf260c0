import type { Language } from '../language.js';
import { discover } from './discovery/find-projects.js';
import { csharpHarness } from './harness.js';
import { syntax } from './syntax.js';

/** A whole file, since a bare source would fail on plain HTTP, and on a repository that maps packages to sources. */
function nugetConfig(source: string): string {
  const address = source.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const mirror = `<add key="mirror" value="${address}" allowInsecureConnections="true" />`;
  return `<configuration><packageSources><clear />${mirror}</packageSources></configuration>\n`;
}

export const language: Language = {
  ...syntax,
  toolchain: csharpHarness.toolchain,
  harness: csharpHarness,
  discover,
  frameworks: ['BenchmarkDotNet'],
  hostVariables: /^(DOTNET|NUGET)_\w+$/i,
  outputSigns: { outOfMemory: [/^Out of memory\.$/m] },
  registry: { id: 'nuget', variable: 'PERFBOT_NUGET_SOURCE' },
  networkVariables: async ({ mirror }, sandbox) => ({
    ...(mirror && { RestoreConfigFile: await sandbox.write('mirror.config', nugetConfig(mirror)) }),
  }),
};
