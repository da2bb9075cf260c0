import type { Request } from '@perfbot/contracts';

export const CONFIG_FILE = 'perfbot.yml';

function shellWords(words: string[]): string {
  return words
    .map((word) => (/^[\w.,:/+-][\w.,:/+=@%-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

function runArguments(request: Request, snippetFile: string | null): string {
  const { sides, suite, filters, env, precise, profile, config, harnessArguments } = request;
  return shellWords([
    ...sides.flatMap(({ commit, isWorkTree }, index) =>
      isWorkTree ? [] : [index === 0 && sides.length > 1 ? '--base' : '--head', commit],
    ),
    ...(snippetFile ? ['--snippet', snippetFile] : []),
    ...(suite ? ['--suite', suite.name] : []),
    ...Object.entries(suite?.params ?? {}).flatMap(([key, value]) => ['--param', `${key}=${value}`]),
    ...(suite?.sourceCommit ? ['--source-commit', suite.sourceCommit] : []),
    ...filters.flatMap((filter) => ['--filter', filter]),
    ...Object.entries(env).flatMap(([key, value]) => ['--env', `${key}=${value}`]),
    ...(precise ? ['--precise'] : []),
    ...(profile ? ['--profile'] : []),
    ...(profile?.events.length ? ['--perf-events', profile.events.join(',')] : []),
    ...(config === null ? [] : ['--config', CONFIG_FILE]),
    ...(harnessArguments.length > 0 ? ['--', ...harnessArguments] : []),
  ]);
}

/** For a POSIX shell. It names the configuration as the zip does. A suite has no `snippetFile`. */
export function reproduceCommand(request: Request, snippetFile: string | null = null): string {
  return `perfbot run ${runArguments(request, snippetFile)}`;
}

/** A script that repeats the run from the unpacked zip. With no `cloneUrl`, it takes the repository's folder. */
export function reproduceScript(request: Request, snippetFile: string | null, cloneUrl: string | null): string {
  const steps = cloneUrl === null ? localSteps() : cloneSteps(request, cloneUrl);
  return [
    '#!/bin/sh',
    "# Repeats the run. It builds and runs the repository's code and the snippet on this machine.",
    'set -eu',
    ...steps,
    `perfbot run --repo "$repository" ${runArguments(request, snippetFile)}`,
    '',
  ].join('\n');
}

const ENTER_OWN_FOLDER = 'cd -- "$(dirname -- "$0")"';

function localSteps(): string[] {
  return [
    `[ $# -eq 1 ] || { echo 'Usage: sh reproduce.sh FOLDER_OF_THE_REPOSITORY' >&2; exit 2; }`,
    'repository=$(cd -- "$1" >/dev/null && pwd)',
    ENTER_OWN_FOLDER,
  ];
}

function cloneSteps(request: Request, cloneUrl: string): string[] {
  const withoutCredentials = cloneUrl.replace(/^(https?:\/\/)[^/]*@/i, '$1');
  const commits = [...new Set(request.sides.map((side) => side.commit))];
  return [
    ENTER_OWN_FOLDER,
    'repository=repository',
    `[ -d "$repository" ] || git clone -- ${shellWords([withoutCredentials])} "$repository"`,
    `git -C "$repository" fetch -- origin ${shellWords(commits)}`,
  ];
}
