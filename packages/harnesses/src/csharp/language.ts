import { posix } from 'node:path';
import type { Language } from '../language.js';
import { findDotnetProjects } from './discovery/find-projects.js';
import { csharpHarness } from './harness.js';

/** A whole file, since a bare source would fail on plain HTTP, and on a repository that maps packages to sources. */
function nugetConfig(source: string): string {
  const address = source.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const mirror = `<add key="mirror" value="${address}" allowInsecureConnections="true" />`;
  return `<configuration><packageSources><clear />${mirror}</packageSources></configuration>\n`;
}

export const csharp: Language = {
  name: 'C#',
  toolchain: csharpHarness.toolchain,
  harness: csharpHarness,
  hostVariables: /^(DOTNET|NUGET)_\w+$/i,
  signs: { outOfMemory: [/^Out of memory\.$/m] },
  registry: { id: 'nuget', variable: 'PERFBOT_NUGET_SOURCE' },

  discover: async (files) =>
    (await findDotnetProjects(files)).map((project) => ({
      name: posix.basename(project, '.csproj'),
      suite: { benchmarks: [{ benchmarkdotnet: project }] },
    })),

  networkVariables: async ({ mirror }, sandbox) => ({
    ...(mirror && { RestoreConfigFile: await sandbox.write('mirror.config', nugetConfig(mirror)) }),
  }),
};
