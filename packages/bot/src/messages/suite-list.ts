import type { Config, Suite } from '@perfbot/config';
import { FRAMEWORKS, listed } from '@perfbot/harnesses';
import { escapeText, inlineCode } from '@perfbot/report';
import type { RepositoryConfig } from '../repository-config.js';
import { configName } from './config.js';

/** Half of a comment. */
const MAX_BYTES = 32_000;
const MAX_PARAMS = 20;

/** For `help`. */
export function suiteList({ place, config }: RepositoryConfig): string {
  const items = [...config.suites, ...config.brokenSuites];
  if (items.length === 0) {
    return `There are no suites in ${configName(place)}. With no snippet, I look for ${listed(FRAMEWORKS, 'and')} benchmarks.`;
  }
  let bytes = 0;
  const shown: string[] = [];
  for (const item of items) {
    const text =
      'mistake' in item
        ? `- ${inlineCode(item.name)} can't run: ${inlineCode(item.mistake.slice(0, 500))}`
        : describeSuite(item, config);
    bytes += Buffer.byteLength(text) + 1;
    if (bytes > MAX_BYTES) break;
    shown.push(text);
  }
  const rest = items.length > shown.length ? [`And ${items.length - shown.length} more.`] : [];
  return [`These suites are in ${configName(place)}:`, shown.join('\n'), ...rest].join('\n\n');
}

function describeSuite({ name, description, params, on }: Suite, config: Config): string {
  const isDefault = config.default?.includes(name) ?? true;
  const values = Object.entries(params).map(([param, value]) => inlineCode(`${param}=${value.slice(0, 60)}`));
  const triggers = [
    ...(on.pull_request ? ['on pull requests'] : []),
    ...(on.push ? ['on pushes'] : []),
    ...(on.schedule?.length ? ['on a schedule'] : []),
  ];
  const details = [
    ...(values.length > 0
      ? [`Parameters: ${values.slice(0, MAX_PARAMS).join(', ')}${values.length > MAX_PARAMS ? ', …' : ''}`]
      : []),
    ...(on.phrase ? [`Phrase: ${inlineCode(on.phrase)}`] : []),
    ...(triggers.length > 0 ? [`Runs by itself ${triggers.join(', ')}`] : []),
  ];
  const about = description ? `: ${escapeText(description.slice(0, 300))}` : '';
  return [`- ${inlineCode(name)}${isDefault ? ' (default)' : ''}${about}`, ...details].join('\n  - ');
}
