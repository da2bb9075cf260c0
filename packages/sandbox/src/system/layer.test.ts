import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withSlashes } from './paths.js';

const ROOT = new URL('../../../../', import.meta.url);

/** All that a job goes through on Windows and macOS. */
const PORTABLE = [
  ...['action/src', 'worker/src', 'cli/src/run', 'cli/src/doctor'].map((folder) => `apps/${folder}`),
  ...['build', 'harnesses', 'pipeline', 'profile', 'sandbox', 'timing'].map((name) => `packages/${name}/src`),
];

/** But for the first, each is reached only after the check of the system that its comment names. */
const NOT_ON_WINDOWS = [
  // The layer itself, and its part in each package and runner
  /\/[sS]ystem\//,
  // `systems` of each harness, and what only those use
  /^packages\/harnesses\/src\/(cpp|go|java|python|rust|common\/native)\/|\/common\/shell\.ts$/,
  // `findEngine`: containers
  /^packages\/build\/src\/network\/build-(network|proxy)\.ts$|^packages\/sandbox\/src\/(docker-|podman)/,
  // `serviceTrials`
  /^packages\/timing\/src\/services\/|\/service-profiler\.ts$/,
  // `probePerf`
  /^packages\/profile\/src\/launching\/(perf|profile-folder|command-profiler)\.ts$/,
];

const SIGNS = {
  'a Unix program': /[[(]\s*'(sh|bash|perl|env|cp|mv|rm|ln|du|chmod|find|grep|taskset)',|#!\/bin/,
  'a shell script': /\b(shell|readText|writeText)\b[^;]*common\/shell\.js|shell: true/,
  "a file of the kernel's": /['"`]\/(proc|sys)\//,
  'a numbered descriptor': /[<>]&[34]|(read|write)(File)?Sync\([34]\b|Libc\.(read|write)\([34]/,
  "the system's name": /process\.platform [!=]=|OperatingSystem\.Is/,
};

function signsIn(source) {
  const code = source.replace(/^\s*(\/\/|\/?\*).*$/gm, '');
  return Object.keys(SIGNS).filter((name) => SIGNS[name].test(code));
}

function sourcesIn(folder) {
  return readdirSync(new URL(folder, ROOT), { recursive: true })
    .map((path) => `${folder}/${withSlashes(path)}`)
    .filter((path) => /(?<!\.test)\.(ts|cs)$/.test(path) && !NOT_ON_WINDOWS.some((one) => one.test(path)))
    .map((path) => ({ path, source: readFileSync(new URL(path, ROOT), 'utf8') }));
}

test.each([
  ["run({ command: ['sh', '-c', script] })", 'a Unix program'],
  ["spawn(\n  'perl',\n  [timer])", 'a Unix program'],
  ["import { readText } from '../common/shell.js';", 'a shell script'],
  ["readFile('/proc/cpuinfo')", "a file of the kernel's"],
  ['writeFileSync(4, answer)', 'a numbered descriptor'],
  ["if (process.platform === 'win32')", "the system's name"],
])('sees %j', (source, sign) => {
  expect(signsIn(source)).toEqual([sign]);
});

test('only the layer for the system relies on Unix', () => {
  const sources = PORTABLE.flatMap(sourcesIn);
  expect(sources.length).toBeGreaterThan(200);
  const found = sources.flatMap(({ path, source }) => signsIn(source).map((sign) => `${path}: ${sign}`));
  expect(found).toEqual([]);
});

test("JavaScript's builder compares paths as text, so it takes them with slashes", () => {
  const sources = sourcesIn('packages/harnesses/src/javascript/builder');
  expect(sources.length).toBeGreaterThan(20);
  expect(sources.filter(({ source }) => source.includes("'node:path'")).map(({ path }) => path)).toEqual([]);
});
