import { expect, test } from 'vitest';
import { chooseInstallation } from './installations.js';
import { arePinsEqual, otherTools, pinsOf, pinsOfSides } from './pins.js';
import { KNOWN_TOOLS } from './tools-of-task.js';

/** Each is a version, then perhaps its folder and its description. The first is the default. */
const INSTALLED = {
  Node: ['22.3.0', '25.0.0', '20.11.1', '20.9.0', '16.20.0'],
  'the .NET SDK': ['10.0.401', '10.0.103', '10.0.100', '9.0.305', '8.0.404', '8.0.204', '8.0.201'],
  Go: ['1.23.4', '1.24.0', '1.21.5'],
  Rust: ['1.80.1 stable-x86_64-unknown-linux-gnu', '1.82.0 nightly-x86_64-unknown-linux-gnu nightly', '1.75.0'],
  Python: ['3.11.7', '3.10.13', '3.1.5', '3.9.19 pypy3.9-7.3.16'],
  Java: ['17.0.9 debian OpenJDK', '21.0.2 a OpenJDK-Temurin', '21.0.1 b GraalVM', '1.8.0 c OpenJDK'],
};

const toolCalled = (name) => KNOWN_TOOLS.find((tool) => tool.name === name);
function chosen(name, pins) {
  const installed = INSTALLED[name].map((line, index) => {
    const [version, folder = version, description = ''] = line.split(' ');
    return { version, home: `/tools/${folder}`, description, isDefault: index === 0 };
  });
  return chooseInstallation(toolCalled(name), pins, installed)?.version;
}
const sdk = (version, rollForward = undefined) =>
  `{ // The SDK\n "sdk": ${JSON.stringify({ version, rollForward })}, }`;

test.each([
  ['Node', '.nvmrc', '# For CI\r\n v20 \r\n', '20.11.1'],
  ['Node', '.nvmrc', 'lts/Iron', '20.11.1'],
  ['Node', '.nvmrc', 'lts/*', '22.3.0'],
  ['Node', '.nvmrc', 'node', '25.0.0'],
  ['Node', '.nvmrc', '16', undefined],
  ['Node', '.node-version', '20.9', '20.9.0'],
  ['Node', '.node-version', '20.10.0', undefined],
  ['Node', 'package.json', '{"volta":{"node":"20.9.0"}}', '20.9.0'],
  ['Node', 'package.json', '{"devEngines":{"runtime":[{"name":"bun"},{"name":"node","version":">=20"}]}}', '22.3.0'],
  ['Node', '.tool-versions', 'python 3.11\nnodejs\t20.9.0 22.3.0 # Both', '20.9.0'],
  ['Node', 'mise.toml', '[tools]\nnode = [{ version = "20" }, "22"]', '20.11.1'],
  ['the .NET SDK', 'global.json', sdk('10.0.100'), '10.0.100'],
  ['the .NET SDK', 'global.json', sdk('8.0.200'), '8.0.204'],
  ['the .NET SDK', 'global.json', sdk('10.0.100', 'latestPatch'), '10.0.103'],
  ['the .NET SDK', 'global.json', sdk('8.0.100'), undefined],
  ['the .NET SDK', 'global.json', sdk('8.0.100', 'feature'), '8.0.204'],
  ['the .NET SDK', 'global.json', sdk('8.0.100', 'latestFeature'), '8.0.404'],
  ['the .NET SDK', 'global.json', sdk('8.0.500', 'major'), '9.0.305'],
  ['the .NET SDK', 'global.json', sdk('8.0.100', 'latestMajor'), '10.0.401'],
  ['the .NET SDK', 'global.json', sdk('8.0.200', 'disable'), undefined],
  ['Go', 'go.mod', 'go 1.21\ntoolchain go1.24.0', '1.24.0'],
  ['Rust', 'rust-toolchain.toml', '[toolchain]\nchannel = "nightly"', '1.82.0'],
  ['Rust', 'rust-toolchain.toml', '[toolchain]\nchannel = "nightly-2024-01-01"', undefined],
  ['Rust', 'rust-toolchain', '1.75\n', '1.75.0'],
  ['Rust', 'rust-toolchain', '1.82', undefined],
  ['Python', '.python-version', '3.10\n3.11', '3.10.13'],
  ['Python', '.python-version', 'pypy3.9-7.3.16', '3.9.19'],
  ['Java', '.java-version', '8', '1.8.0'],
  ['Java', '.java-version', '21', '21.0.2'],
  ['Java', '.sdkmanrc', '# Ours\njava=21.0.2-tem', '21.0.2'],
  ['Java', '.sdkmanrc', 'java=21.0.2-graal', undefined],
  ['Java', '.tool-versions', 'java graalvm-community-21.0.1', '21.0.1'],
])('%s, as %s pins it with %j, is %s', (name, file, text, version) => {
  const pins = pinsOf(toolCalled(name), { [file]: text }, ['.']);
  expect([pins.length, chosen(name, pins)]).toEqual([1, version]);
});

const nodePins = (files) => pinsOf(toolCalled('Node'), files, ['.']);

test('a pin that moves to another file has not changed', () => {
  expect(arePinsEqual(nodePins({ '.nvmrc': 'v20' }), nodePins({ 'mise.toml': 'tools.node = 20' }))).toBe(true);
});

test('of two pins that disagree, the changed one counts, and of two that agree, both', () => {
  const base = { '.nvmrc': '20' };
  const withAlso = (version) =>
    chosen('Node', pinsOfSides(toolCalled('Node'), [base, { ...base, '.node-version': version }], ['.'], {})[1]);
  expect([withAlso('25'), withAlso('>=18')]).toEqual(['25.0.0', '20.11.1']);
});

test("a project of benchmarks' target framework counts where a PR changes it", () => {
  const task = { paths: ['perf/Perf.csproj'] };
  const sdks = (...frameworks) => {
    const sides = frameworks.map((one) => ({ 'Directory.Build.props': `<TargetFrameworks>${one}</TargetFrameworks>` }));
    return pinsOfSides(toolCalled('the .NET SDK'), sides, ['.'], task).map((pins) => chosen('the .NET SDK', pins));
  };
  expect(sdks('net48;net8.0', 'net8.0;net9.0')).toEqual(['8.0.404', '9.0.305']);
  expect(sdks('net8.0', 'net8.0')).toEqual([undefined, undefined]);
});

test('the nearest folder wins', () => {
  const files = { 'global.json': sdk('8.0.100'), 'src/global.json': sdk('9.0.100') };
  expect(pinsOf(toolCalled('the .NET SDK'), files, ['src/Bench'])).toMatchObject([{ file: 'src/global.json' }]);
});

test('a file that cannot be read is named', () => {
  expect(() => nodePins({ 'mise.toml': '[tools' })).toThrow("mise.toml can't be read");
});

test("a version manager's other tools count, where their names are plain words", () => {
  expect(otherTools([{ '.tool-versions': 'zig 0.13.0\nnodejs 20\n$(x) 1' }]).map(({ name }) => name)).toEqual(['zig']);
});

test.each([
  ['>=18', '>=24', {}, ['25.0.0', '24']],
  ['>=18', '^20.10 || >=23', {}, ['25.0.0', '20']],
  ['>=24', '>=20', {}, ['22.3.0', '20']],
  ['>=18', '>=24', { '.nvmrc': '20.9' }, ['20.9.0', '20.9']],
  ['>=24', '>=10', {}, [undefined, undefined]],
  ['>=24', '0.10.x', {}, [undefined, undefined]],
])('where engines goes from %s to %s beside %j, both sides get one Node: %j', (base, head, files, expected) => {
  const sides = [base, head].map((node) => ({ ...files, 'package.json': JSON.stringify({ engines: { node } }) }));
  const got = pinsOfSides(toolCalled('Node'), sides, ['.'], {}).map((pins) => [chosen('Node', pins), pins[0]?.tag]);
  expect(got).toEqual([expected, expected]);
});

test.each([
  ['module m\r\n\r\ngo 1.18\r\n', '1.23.4', '1.18'],
  ['go 1.23.9', '1.24.0', '1.23'],
  ['go 1.25', undefined, '1.25'],
])("the head's nearest go line, %j, is the least version for both sides", (text, version, tag) => {
  const sides = [{ 'a/go.mod': 'go 1.16' }, { 'go.mod': 'go 1.99', 'a/go.mod': text }];
  const pins = pinsOfSides(toolCalled('Go'), sides, ['a/b', '.'], {});
  expect(pins.map((own) => [chosen('Go', own), own[0].tag])).toEqual([
    [version, tag],
    [version, tag],
  ]);
});

test.each([
  ['go 1.21\ntoolchain go1.23.9', '1.24.0'],
  ['go 1.23.9\ntoolchain go1.25.0', '1.24.0'],
  ['go 1.21\ntoolchain go1.22.1', '1.23.4'],
  ['go 1.25\ntoolchain go1.25.1', undefined],
])('a Go that can build %j stands in for the one that it pins', (text, version) => {
  const [pin] = pinsOf(toolCalled('Go'), { 'go.mod': text }, ['.']);
  expect(pin.substitutes(INSTALLED.Go.map((one) => ({ version: one })))[0]?.version).toBe(version);
});
