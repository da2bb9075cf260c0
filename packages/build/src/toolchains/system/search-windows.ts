import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Tool } from '@perfbot/harnesses';
import {
  capture,
  executable,
  expand,
  foldersWith,
  IS_WINDOWS,
  type StepSandbox,
  variableOf,
  withSlashes,
} from '@perfbot/sandbox';
import type { Search } from './search.js';

/** On Windows, many installations have their programs at the top. */
export const binOf = (home: string): string =>
  IS_WINDOWS && !existsSync(join(home, 'bin')) ? home : join(home, 'bin');

export async function searchWindows(sandbox: StepSandbox, tools: Tool[], isDefaultEnough: boolean): Promise<Search> {
  const env = sandbox.hostVariables ?? {};
  const path = variableOf(env, 'PATH') ?? '';
  const inVariables = (pattern: string): string =>
    withSlashes(pattern.replace(/%(\w+)%/g, (unset, name) => variableOf(env, name) || unset));

  async function describe({ search }: Tool, home: string, program: string): Promise<string> {
    const marker = search?.windows?.marker;
    if (marker) return existsSync(join(home, marker)) ? basename(home) : '';
    const file = join(binOf(home), executable(program));
    const { output, status } = await capture(sandbox, { command: [file, '--version'], env: {} });
    return status === 0 ? output.trim().replace(/\s+/g, ' ') : '';
  }

  const found: Search['found'] = [];
  for (const tool of tools.filter(({ search }) => search)) {
    const { homes = [], under = '', program = tool.programs[0] } = tool.search?.windows ?? {};
    const onPath = foldersWith(program, env).map((folder) => (basename(folder) === 'bin' ? dirname(folder) : folder));
    const managed = tool.plugins.map((plugin) => `%LOCALAPPDATA%/mise/installs/${plugin}/*`);
    const roots = isDefaultEnough ? onPath.slice(0, 1) : [...onPath, ...[...homes, ...managed].map(inVariables)];
    for (const [index, root] of [...new Set(roots)].entries()) {
      const all = await expand(root + under);
      for (const home of all) {
        const isDefault = index === 0 && onPath.length > 0 && home === all.at(-1);
        found.push({ tool, home, description: await describe(tool, home, program), isDefault });
      }
    }
  }
  return { path, found };
}
