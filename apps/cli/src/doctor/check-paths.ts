import { posix } from 'node:path';
import { nearest } from '@perfbot/command';
import { type Benchmark, type Config, type Suite, slicingOf } from '@perfbot/config';
import { pathMatcher, rootsOf } from '@perfbot/contracts/globs';
import { isIgnored } from '../local-repository.js';
import { filesOfWorkTree } from '../repository-files.js';
import type { Finding } from './check.js';
import type { Locate } from './locate.js';

interface Wanted {
  key: string;
  written: string;
  matches(path: string): boolean;
}

function globsIn(key: string, globs: string[] = []): Wanted[] {
  const exceptions = globs.filter((glob) => glob.startsWith('!'));
  return globs
    .filter((glob) => !exceptions.includes(glob))
    .map((written) => ({ key, written, matches: pathMatcher([written, ...exceptions]) }));
}

function wantedBy({ files, benchmarks }: Suite): Wanted[] {
  const projects = benchmarks.flatMap((entry) => pathsOf(entry, false));
  return [
    ...globsIn('files', files),
    ...benchmarks.flatMap((entry) => globsIn('benchmarks', pathsOf(entry, true))),
    ...projects.map((written) => ({ key: 'benchmarks', written, matches: (path: string) => path === written })),
  ];
}

function fixFor(written: string, paths: string[]): string {
  const name = posix.basename(written);
  if (name.includes('*')) {
    const elsewhere = /^[*.]*$/.test(name) ? undefined : paths.find(pathMatcher([`**/${name}`]));
    return `Write it from the root of the repository${elsewhere ? `, which has ${elsewhere}` : ', or take it out'}.`;
  }
  const alike = paths.filter((path) => posix.extname(path) === posix.extname(name));
  // Endings such as .bench.js would make any two names seem near.
  const stemOf = (path: string): string => posix.basename(path).replace(/(?<=.)\..*/, '');
  const stem = nearest(stemOf(name), [...new Set(alike.map(stemOf))]);
  const namesakes = alike.filter((path) => stemOf(path) === stem);
  const file = nearest(
    name,
    namesakes.map((path) => posix.basename(path)),
  );
  const meant = namesakes.find((path) => posix.basename(path) === file);
  return meant ? `Did you mean ${meant}?` : 'Write it from the root of the repository, or take it out.';
}

export async function checkPaths({ suites }: Config, repository: string, locate: Locate): Promise<Finding[]> {
  const { paths } = await filesOfWorkTree(repository);
  const findings: Finding[] = [];
  for (const suite of suites) {
    for (const { key, written } of wantedBy(suite).filter(({ matches }) => !paths.some(matches))) {
      const place = `${locate(['suites', suite.name, key], written)} ${written}`;
      const [root = '.'] = rootsOf([written]);
      // Git lists a submodule as one path.
      const isElsewhere = [...paths, suite.source?.path].some(
        (folder) => `${root}/`.startsWith(`${folder}/`) && folder !== written,
      );
      if (isElsewhere || (root === '.' && suite.source)) continue;
      findings.push(
        (await isIgnored(repository, written))
          ? { status: 'warning', message: `${place} is ignored by git, so the build must make it.` }
          : { status: 'failed', message: `${place} matches no file. ${fixFor(written, paths)}` },
      );
    }
  }
  return findings;
}

function pathsOf(entry: Benchmark, areGlobs: boolean): string[] {
  const slicing = slicingOf(entry);
  return slicing && Boolean(slicing.harness.runner.files) === areGlobs ? slicing.paths : [];
}
