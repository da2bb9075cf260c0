import semver from 'semver';
import { expect, test } from 'vitest';
import { PYTHON } from './toolchain.js';
import { rangeOf, specifierOf } from './versions.js';

test.each([
  ['^1.2.3', '>=1.2.3,<2'],
  ['^0.2', '>=0.2,<0.3'],
  ['^0.0', '>=0.0,<0.1'],
  ['~1.2.3', '>=1.2.3,<1.3'],
  ['1.2.*', '==1.2.*'],
  ['>= 1.2, < 2.0rc1', '>=1.2,<2.0rc1'],
  ['*', ''],
])("Poetry's %s is %s", (constraint, specifier) => {
  expect(specifierOf(constraint)).toBe(specifier);
});

test.each([
  ['>=3.9, !=3.9.1', '3.9.0', '3.8.9'],
  ['~=3.10', '3.13.0', '4.0.0'],
  ['~=3.10.2', '3.10.9', '3.11.0'],
  ['==3.12.*', '3.12.4', '3.13.0'],
  ['>3.9', '3.9.1', '3.9.0'],
  ['~2.7 || ^3.6', '3.12.0', '3.5.0'],
])('%s takes %s, and not %s', (constraint, ...versions) => {
  expect(versions.map((one) => semver.satisfies(one, rangeOf(constraint)))).toEqual([true, false]);
});

test('the image is the nearest to the usual one that the project can run on', () => {
  const tagFor = (range) => PYTHON.required.read(`[project]\nrequires-python = "${range}"`)?.tag;
  expect(['>=3.8', '>=3.8,<3.12', '>=3.14', '==2.7'].map(tagFor)).toEqual(['3.13', '3.11', '3.14', undefined]);
});
