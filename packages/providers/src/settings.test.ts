import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ConfigError } from '@perfbot/config';
import { expect, test } from 'vitest';
import { isSafeForMachines, parseMachineSettings } from './settings.js';

const parse = (text) => parseMachineSettings(text, '/etc/perfbot/machines.yml');
const targetOf = (entry) => parse(`targets:\n  - { ${entry} }`).targets[0].target;
const [EC2, ACTIONS] = ['provider: ec2, region: us-east-1', 'provider: actions, repository: acme/runners'];

test('the limits are small unless they are set', () => {
  expect(parse('targets: []')).toMatchObject({
    maxMachines: 4,
    hoursPerDay: 24,
    lifetimeSeconds: 7200,
    waitSeconds: 300,
  });
  expect(parse('targets: []\r\nlifetime: 1h30m\r\nwait-for-workers: 0')).toMatchObject({
    lifetimeSeconds: 5400,
    waitSeconds: 0,
  });
});

test.each([
  [`${EC2}, tags: Genoa`, 'genoa x64 amd linux aws', { instanceType: 'm7a.xlarge' }],
  [`${EC2}, tags: -arm`, 'arm64 graviton4 linux aws', { instanceType: 'm8g.xlarge' }],
  [
    `${EC2}, tags: intel_big, instance-type: c7i.metal-24xl`,
    'intel big x64 linux aws',
    { instanceType: 'c7i.metal-24xl' },
  ],
  [`${ACTIONS}, tags: windows`, 'windows x64', { runner: 'windows-2025' }],
  [`${ACTIONS}, tags: osx`, 'macos arm64', { runner: 'macos-15' }],
  [`${ACTIONS}, tags: linux_x64_big, runner: big-runner`, 'linux x64 big', { runner: 'big-runner' }],
  [
    'provider: executable, tags: cobalt100, path: azure.sh',
    'cobalt100 arm64 linux',
    { path: resolve('/etc/perfbot/azure.sh') },
  ],
])('%s has the tags %s', (entry, tags, settings) => {
  expect(targetOf(entry)).toMatchObject({ tags: tags.split(' '), settings });
});

test.each([
  ['tags: genoa, provider: ec3', 'provider: Did you mean ec2?'],
  ['tags: genoa', 'provider: expected one of ec2, actions, executable'],
  ['tags: genoa, provider: ec2', 'region: is missing'],
  [`${EC2}, tags: genoa, sopt: true`, 'sopt: unknown key. Did you mean spot?'],
  [`${EC2}, tags: genoa, instance-profile: admin`, 'never given a role'],
  [`${EC2}, tags: genoa, instance-tags: { Name: mine }`, 'other than Name'],
  [`${EC2}, tags: genoa_arm64`, 'tags: expected tags that one machine can have'],
  [`${EC2}, tags: axion`, 'no instance type is known for axion'],
  [`${EC2}, tags: windows_x64`, 'linux and aws'],
  [`${EC2}, tags: big`, 'expected a CPU among them'],
  [`${ACTIONS}, tags: big, runner: big-runner`, 'system and architecture'],
])('%s is refused, with its line', (entry, mistake) => {
  expect(() => targetOf(entry)).toThrow(ConfigError);
  expect(() => targetOf(entry)).toThrow('/etc/perfbot/machines.yml, line 2: targets.0.');
  expect(() => targetOf(entry)).toThrow(mistake);
});

test.each([
  ['', 'targets: expected a list'],
  ['targets: { genoa: {} }', 'targets: expected a list'],
  ['targets: []\nmax-machines: 0', 'line 2: max-machines: expected a whole number from 1'],
  ['targets: []\nlifetime: 90', 'lifetime: expected a time such as'],
  ['targets: []\nlifetime: 10m', 'expected more than boot-time'],
  ['targets: []\nhours-per-day: 1', 'none could start'],
  ['targets: []\nwait-for-workers: soon', 'expected a time such as'],
])('%j is refused', (text, mistake) => {
  expect(() => parse(text)).toThrow(mistake);
});

test("the manual's examples are sound", () => {
  const manual = readFileSync(new URL('../../../docs/machines.md', import.meta.url), 'utf8');
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text).targets.length);
  expect(examples).toEqual([3, 1]);
});

test('a machine reaches the server over TLS, or on loopback', () => {
  const urls = [
    'https://a.example/b',
    'http://127.0.0.1:3000',
    'http://[::1]',
    'http://10.0.0.1',
    'http://127.0.0.1.example',
  ];
  expect(urls.map(isSafeForMachines)).toEqual([true, true, true, false, false]);
});
