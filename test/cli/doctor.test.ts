import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { configJsonSchema } from '@perfbot/config';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { repository, scratch, writeFiles } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const doctor = (cwd, ...args) =>
  spawnSync(BIN, ['doctor', ...args], { cwd, env: commandEnvironment(), encoding: 'utf8' });

test('each mistake is named with its line and its fix', () => {
  const config = `targets: [intel_arm, linux_gravitn4]
suites:
  one:
    benchmarks: { name: a, rnu: make }
  two:
    targets: [x64, "no\\e[2Jtag"]
    files: [src, out/made.js, other/a.js, "lib/*.bench.js"]
    source: { repository: ../other }
    benchmarks:
      - javascript: ./src/sotr.bench.js
  three:
    benchmarks: { benchmarkdotnet: Speed.csproj }
  four:
`;
  const { dir } = repository({
    '.github/perfbot.yml': Buffer.from(`\ufeff${config.replaceAll('\n', '\r\n')}`, 'utf16le'),
    '.gitignore': 'out',
    'src/sort.bench.js': '',
    'perf/Speed.csproj': '',
  });
  const { status, stdout } = doctor(join(dir, 'src'));
  expect(status).toBe(2);
  expect(stdout.replaceAll('.github/perfbot.yml, ', '').trim().split(/\n */)).toEqual(
    [
      /^failed +configuration$/,
      /^line 4: suites.one.benchmarks.rnu: unknown key. Did you mean run\?/,
      /^line 13: suites.four.benchmarks: /,
      /^failed +targets$/,
      /^line 1: targets: intel_arm can't be a target. Join/,
      /^line 1: targets: gravitn4 .*PERFBOT_TAGS. Did you mean graviton4\?$/,
      /^line 6: suites.two.targets: no\\u001b\[2Jtag can't/,
      /^failed +paths$/,
      /^line 7: suites.two.files: out\/made.js is ignored by git/,
      /^line 7: .* lib\/\*.bench.js matches no file.*which has src\/sort.bench.js.$/,
      /^line 10: .* Did you mean src\/sort.bench.js\?$/,
      /^line 12: .* Did you mean perf\/Speed.csproj\?$/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('outside a repository it checks what it can, and a warning is no failure', () => {
  const dir = writeFiles(scratch(), { 'good.yml': 'targets: gpu', 'bad.yml': 'layout: classic\nsuits: {}' });
  const statusesOf = (...args) => {
    const { status, stdout } = doctor(dir, '--json', ...args);
    return [status, ...JSON.parse(stdout).checks.map((check) => check.status)];
  };
  expect(statusesOf('--config', 'good.yml')).toEqual([0, 'ok', 'warning', 'skipped']);
  expect(doctor(dir, '--config', 'bad.yml')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('bad.yml, line 2: suits: unknown key. Did you mean suites?'),
  });
});

const schema = JSON.parse(readFileSync(join(root, 'perfbot.schema.json'), 'utf8'));

test('the published schema is current', () => {
  expect(schema, 'To bring perfbot.schema.json up to date, run: npm run schema').toEqual(configJsonSchema());
});

test('the schema accepts good configurations, and rejects a misspelt key', () => {
  const validate = addFormats(new Ajv({ allowUnionTypes: true })).compile(schema);
  const examples = readdirSync(join(root, 'examples'), { recursive: true }).filter((path) =>
    /(^|\/)perfbot\.yml$/.test(path),
  );
  const good = [
    'targets: arm\nsuites: { a: { on: { push: }, timeout: 4h, benchmarks: { javascript: a.js } } }',
    ...examples.map((path) => readFileSync(join(root, 'examples', path), 'utf8')),
  ];
  for (const text of good) expect(validate(parse(text, { merge: true })) || validate.errors, text).toBe(true);
  expect(validate(parse('target: arm'))).toBe(false);
  expect(validate(parse('suites: { a: { benchmarks: [{ name: a, rnu: make }] } }'))).toBe(false);
});
