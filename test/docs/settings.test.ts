import { readPipelineSettings } from '@perfbot/pipeline';
import { expect, test } from 'vitest';
import { readServerSettings } from '../../apps/cli/src/settings/service-settings.js';
import { SLICING_HARNESSES } from '../../packages/harnesses/src/index.js';
import { textOf, tokensOf } from './manual.js';

const SOURCES = [
  'apps/cli/src/settings/service-settings.ts',
  'apps/cli/src/settings/worker-settings.ts',
  'apps/cli/src/services/service-process.ts',
  'packages/forge/src/github/settings.ts',
  'packages/forge/src/gitea/settings.ts',
  'packages/pipeline/src/read-settings.ts',
];
const REQUIRED = {
  PERFBOT_TOKEN: 'token',
  PERFBOT_REPOSITORIES: 'acme/widgets',
  PERFBOT_WEBHOOK_SECRET: 'secret',
  PERFBOT_PUBLIC_URL: 'https://perfbot.example.com',
};

/** Each variable, with its default as the manual has it. */
const stated = new Map(
  tokensOf('docs/settings.md', 'table')
    .flatMap(({ rows }) => rows)
    .flatMap(([names, defaults]) =>
      names.text.match(/[A-Z_]+/g).map((name, index) => [name, defaults.text.split(', ')[index]?.replaceAll('`', '')]),
    ),
);

test('every setting is in the manual', () => {
  expect(SOURCES.flatMap((path) => textOf(path).match(/PERFBOT_\w+/g)).filter((name) => !stated.has(name))).toEqual([]);
});

test('a default that the manual gives is the one in the code', () => {
  for (const { image } of SLICING_HARNESSES) expect(stated.get(image.variable)).toBe(image.name);

  const read = (env) => [readServerSettings({ ...REQUIRED, ...env }), { ...readPipelineSettings(env), hostEnv: null }];
  const numbers = [...stated].filter(([, value]) => /^\d+$/.test(value));
  expect(numbers.length).toBeGreaterThan(20);
  for (const [name, value] of numbers) {
    expect(read({ [name]: value }), name).toEqual(read({}));
    expect(read({ [name]: `${Number(value) + 1}` }), name).not.toEqual(read({}));
  }
});
