import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IS_WINDOWS } from '../system.js';
import { commandLineOf, plainWords, quoted, SHELL_FOLDER } from './command-line.js';
import { VERBS } from './verbs.js';

const GIT = 'C:\\Program Files\\Git\\usr\\bin';
const FILES = [
  ...['sh', 'sort'].map((name) => `${GIT}\\${name}.exe`),
  'C:\\Windows\\sort.exe',
  'C:\\Node 20\\node.exe',
  'C:\\Node 20\\npm.cmd',
  'C:\\work\\git.exe',
  'C:\\work\\out\\app.exe',
  'C:\\work\\bin\\npm.cmd',
];
const ENV = { Path: 'C:\\Windows;"C:\\Node 20"', ComSpec: 'cmd.exe', [SHELL_FOLDER]: GIT };

const start = (command, env = ENV) => commandLineOf(command, env, 'C:\\work', (path) => FILES.includes(path));
const lineOf = (...args) => start(...args).words.join(' ');

test.each([
  [`node -e 'f("a b")' ''`, String.raw`"C:\Node 20\node.exe" -e "f(\"a b\")" ""`],
  ['./out/app --n=1\n', String.raw`C:\work\out\app.exe --n=1`],
  [`npm install 'a@^1 <2'`, String.raw`cmd.exe /d /s /c ""C:\Node 20\npm.cmd" install "a@^1 <2""`],
  [`sort '*'`, `"${GIT}\\sort.exe" "*"`],
  ['node a.js > "$OUT"', String.raw`"${GIT}\sh.exe" "-ec" "node a.js > \"$OUT\""`],
  ['cd out', `"${GIT}\\sh.exe" "-ec" "cd out"`],
  ['N=1 node', `"${GIT}\\sh.exe" "-ec" "N=1 node"`],
  ['node a\nnode b', `"${GIT}\\sh.exe" "-ec" "node a\nnode b"`],
  // cmd.exe would expand it.
  ['npm run %PATH%', `"${GIT}\\sh.exe" "-ec" "npm run %PATH%"`],
])('the line %j', (line, expected) => {
  expect(lineOf([VERBS.line, line])).toBe(expected);
});

test("a build's own folder of programs comes first", () => {
  expect(lineOf([VERBS.buildLine, 'npm ci', 'bin'])).toContain(String.raw`"C:\work\bin\npm.cmd" ci`);
});

test("a checkout's program doesn't stand in for a tool", () => {
  expect(() => start(['git'])).toThrow('git: not found');
});

test('with no shell, plain words still run, and another line names what is missing', () => {
  const env = { ...ENV, [SHELL_FOLDER]: undefined };
  expect(lineOf([VERBS.line, 'node a.js'], env)).toContain('node.exe');
  expect(() => start([VERBS.line, 'node a | sort'], env)).toThrow(/needs a shell, and the sh of Git for Windows/);
  expect(() => start([VERBS.line, 'nod a'], env)).toThrow('nod: not found');
});

test('of two variables that differ only in case, the later holds', () => {
  const { env } = start(['node'], { ...ENV, PATH: 'C:\\Node 20', temp: 'a', TEMP: 'b' });
  expect(env).toEqual({ PATH: 'C:\\Node 20', COMSPEC: 'cmd.exe', TEMP: 'b', [SHELL_FOLDER]: GIT });
});

test.each([
  ['a\\b', 'a\\b'],
  ['a b\\', '"a b\\\\"'],
  ['a\\"b', '"a\\\\\\"b"'],
])('quotes %j as %j', (word, expected) => {
  expect(quoted(word)).toBe(expected);
});

test.skipIf(IS_WINDOWS)('plain words are what a real shell makes of the line', () => {
  const line = fc.string({ unit: fc.constantFrom(...'aaaëë=  \t\'\'""$`\\*~#;%/-') });
  const lines = fc.sample(line, { seed: 1, numRuns: 5000 }).filter((one) => plainWords(one));
  expect(lines.length).toBeGreaterThan(200);
  const script = lines.map((one) => `printf '<%s>' ${one}; echo`).join('\n');
  const expected = lines.map((one) => `<${plainWords(one).join('><')}>\n`).join('');
  expect(execFileSync('sh', { input: script, encoding: 'utf8' })).toBe(expected);
});
