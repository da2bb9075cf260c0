import { expect, test } from 'vitest';
import { tagSetsOf } from './tag-sets.js';

const DETECTED = ['x64', 'amd', 'genoa', 'linux', 'debian12', 'aws'];

test.each([
  [[], [], false, ['x64 amd genoa linux debian12 aws']],
  [['big', 'amd'], [], true, ['x64 amd genoa linux aws big']],
  [['intel'], [], true, ['x64 linux aws intel']],
  [['arm64', 'azure'], [], true, ['linux arm64 azure']],
  [['milan', 'ubuntu2404'], [], false, ['x64 amd linux aws milan ubuntu2404']],
  [['arm64'], ['ubuntu2404', 'alpine320'], true, ['linux aws arm64 ubuntu2404', 'linux aws arm64 alpine320']],
  [['arm64', 'debian12'], ['alpine320'], true, ['linux aws arm64 debian12', 'linux aws arm64 alpine320']],
])('given %j and the systems %j, containers %s', (given, systems, hasContainers, expected) => {
  expect(tagSetsOf(DETECTED, given, systems, hasContainers).map((tags) => tags.join(' '))).toEqual(expected);
});

test.each([
  [false, 'arm64 macos macos15'],
  [true, 'arm64 linux'],
])('a Mac with containers %s offers %s', (hasContainers, tags) => {
  expect(tagSetsOf(['arm64', 'macos', 'macos15'], [], [], hasContainers)).toEqual([tags.split(' ')]);
});
