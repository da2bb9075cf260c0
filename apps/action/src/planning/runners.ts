import { table } from '@perfbot/bot';
import { formatTarget, parseTarget } from '@perfbot/command';
import { InputError } from '@perfbot/contracts';
import { serves } from '@perfbot/contracts/worker';
import { cellCode, inlineCode } from '@perfbot/report';

export interface Runner {
  tags: string[];
  label: string;
}

/** Lines such as `linux_arm64: ubuntu-24.04-arm`. A word that is no known tag becomes one. */
export function parseRunners(text: string): Runner[] {
  const lines = text.split('\n').map((line) => line.trim());
  const runners = lines
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const [, word = '', label = ''] = /^-?([\w.-]+)\s*:\s*["']?([\w./ -]+?)["']?(?:\s+#.*)?$/.exec(line) ?? [];
      const tags = parseTarget(word, word.toLowerCase().split('_'));
      if (!tags)
        throw new InputError(
          `The input runners: expected a line such as "linux_x64: ubuntu-latest", and not "${line}".`,
        );
      return { tags, label };
    });
  if (runners.length === 0) throw new InputError('The input runners: names none.');
  return runners;
}

export const runnerFor = (runners: Runner[], target: string[]): Runner | undefined =>
  runners.find(({ tags }) => serves([tags], target));

export function runnerTable(runners: Runner[]): string {
  const rows = runners.map(({ tags, label }) => [tags.map(inlineCode).join(' '), cellCode(label)]);
  return `These targets exist. Use any one tag of a row, or join several with \`_\`.\n\n${table(['Tags', 'Runner'], rows)}`;
}

export function unservedTargets(targets: string[][], runners: Runner[]): string {
  const names = [...new Set(targets.map((target) => inlineCode(`-${formatTarget(target)}`)))].join(' or ');
  return `No runner here serves ${names}, so nothing runs there. The workflow's \`runners\` can add one.\n\n${runnerTable(runners)}`;
}
