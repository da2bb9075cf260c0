import type { Command } from './command.js';
import { formatTarget } from './target.js';
import { DOUBLE_QUOTES } from './words.js';

const NEEDS_ESCAPE = new RegExp(`[\\\\${DOUBLE_QUOTES}]`, 'g');

/** The line, mention included, that parses back to the same command. A snippet is not part of the line. */
export function formatCommand(command: Command, name: string): string {
  const variables = Object.entries(command.env).map(([variable, value]) => `${variable}:${value}`);
  const params = Object.entries(command.params).map(([param, value]) => `${param}=${quoted(value)}`);
  return [
    `@${name}`,
    ...(command.action === 'run' ? [] : [command.action]),
    ...(command.runs ? [command.runs.join(',')] : []),
    ...command.targets.map((tags) => `-${formatTarget(tags)}`),
    ...option('-pr', command.pr?.toString() ?? ''),
    ...option('-at', command.at ?? ''),
    ...option('-commits', command.commits.join(',')),
    ...option('-suite', command.suites.map(quoted).join(',')),
    ...option('-param', params.join(' ')),
    ...option('-config', command.config ?? ''),
    ...option('--filter', command.filters.map(quoted).join(' ')),
    ...option('--envvars', variables.map(quoted).join(' ')),
    ...(command.profile && command.perfEvents.length === 0 ? ['-profiler'] : []),
    ...option('-perf_events', command.perfEvents.join(',')),
    ...(command.precise ? ['-precise'] : []),
    ...(command.self ? ['-self'] : []),
    ...command.harnessArguments.map((word) => (word.startsWith('--') ? word : quoted(word))),
  ].join(' ');
}

function option(spelling: string, values: string): string[] {
  return values === '' ? [] : [spelling, values];
}

function quoted(value: string): string {
  return /^\w[\w.:/+%-]*(?<!\.)$/.test(value) ? value : `"${value.replace(NEEDS_ESCAPE, '\\$&')}"`;
}
