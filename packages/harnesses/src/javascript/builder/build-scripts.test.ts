import { expect, test } from 'vitest';
import { onlyBuilding } from './build-scripts.js';

const edited = (scripts) => onlyBuilding([scripts])[0];

test.each([
  ['jest && tsc', 'true && tsc'],
  ['cross-env CI=1 npx --no vitest run 2>&1 | tee log; rollup -c', 'true; rollup -c'],
  ['tsc --noEmit && tsc -p build.json', 'true && tsc -p build.json'],
  ['(cd lib && node --test) || exit 1', '(cd lib && true) || exit 1'],
  ['if [ -d .git ]; then husky install; fi', 'if [ -d .git ]; then true; fi'],
  ['node test/all.js && node tests.config.js', 'true && node tests.config.js'],
  ['make && git tag v1 && git -C . push --tags', 'make && true && true'],
  ['pnpm -r --filter lib publish && yarn npm publish && changeset publish', 'true && true && true'],
  ['make lint test && cargo test --all && sh scripts/test.sh && make', 'true && true && true && make'],
  ['in-publish && make || not-in-publish', 'true && make || false'],
  ['echo "Use np && nothing else" && exit 1', 'true'],
])('%s becomes %s', (script, left) => {
  expect(edited({ prepublishOnly: script }).prepublishOnly).toBe(left);
});

test.each([
  'echo "jest && npm publish" > notes.txt',
  'node scripts/build-tests.js',
  'make dist test',
  'tsc --noEmit false',
  'git submodule update --init',
  'standard-css build && npm run build:release',
  'cat a.js b.js | terser > dist.js',
])('%s stays', (script) => {
  expect(edited({ prepack: script }).prepack).toBe(script);
});

test('of a script for something else, only what builds stays, however it is called', () => {
  const scripts = {
    prepublishOnly: 'run-s "test:*" release',
    'test:unit': 'tsc && ./check.sh',
    'pretest:unit': 'npm run build',
    release: './ship.sh',
  };
  expect(edited(scripts)).toEqual({ ...scripts, 'test:unit': 'tsc && true', release: 'true' });
});

test.each(['check', 'verify:dist', 'validate', 'spec'])('%s only tests, unless the build calls it', (name) => {
  expect(edited({ prepublishOnly: `npm run ${name}`, [name]: './run.sh' })[name]).toBe('true');
  expect(edited({ build: `npm run ${name}`, [name]: './run.sh' })[name]).toBe('./run.sh');
});

test('scripts that no build reaches, and those that the build needs, stay', () => {
  const scripts = {
    build: 'npm run version && npm run release',
    version: 'genversion v.js',
    release: 'make fast',
    test: 'jest',
  };
  expect(edited(scripts)).toEqual(scripts);
});

test("a workspace's scripts count when the root names them", () => {
  expect(onlyBuilding([{ test: './check.sh' }, { prepack: 'turbo run build test' }])[0]).toEqual({ test: 'true' });
});
