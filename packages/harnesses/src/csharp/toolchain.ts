import { dirname } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Task } from '../task.js';
import { inRange, type Pin, type Tool, under, versionPin } from '../toolchain.js';
import { OLDEST_MAJOR } from './frameworks.js';
import { PINNED_SDK } from './sdk.js';

const ROOTS = [
  '"$(dirname "$(readlink -f "$(command -v dotnet)")")"',
  '"$DOTNET_ROOT"',
  '"$HOME"/.dotnet',
  '/usr/share/dotnet',
  '/usr/lib/dotnet',
  '/usr/local/share/dotnet',
  under('ASDF_DATA_DIR', '$HOME/.asdf', 'installs/dotnet*/*'),
  under('MISE_DATA_DIR', '$HOME/.local/share/mise', 'installs/dotnet*/*'),
];

/** Chooses as the `dotnet` command does. The hundreds of an SDK's last number are its feature band. */
function globalJsonPin(text: string): Pin | null {
  const { version, rollForward } = parse(text)?.sdk ?? {};
  const [, major, minor, patch] = /^(\d+)\.(\d+)\.(\d+)/.exec(version)?.map(Number) ?? [];
  if (major === undefined || minor === undefined || patch === undefined) return null;
  const policy = String(rollForward || 'patch')
    .trim()
    .toLowerCase();
  const lowest = `${major}.${minor}.${patch}`;
  const band = (sdk: string): string => sdk.replace(/\d\d$/, '');
  const range =
    {
      patch: `>=${lowest} <${major}.${minor}.${patch - (patch % 100) + 100}`,
      feature: `~${lowest}`,
      minor: `^${lowest}`,
      major: `>=${lowest}`,
    }[policy.replace(/^latest/, '')] ?? lowest;
  return {
    version: policy === 'patch' ? version : `${version} (${rollForward})`,
    tag:
      range.startsWith('>=') && policy.endsWith('patch') ? lowest : policy === 'disable' ? lowest : `${major}.${minor}`,
    choose(installed) {
      const fitting = inRange(installed, range).toSorted((a, b) =>
        b.version.localeCompare(a.version, 'en', { numeric: true }),
      );
      if (policy.startsWith('latest')) return fitting;
      const exact = policy === 'patch' ? fitting.filter((one) => one.version === lowest) : [];
      const nearest = band(fitting.at(-1)?.version ?? '');
      return exact.length > 0 ? exact : fitting.filter((one) => band(one.version) === nearest);
    },
  };
}

/** A project of benchmarks is an application, so its target framework is the runtime that it is meant for. */
function frameworkPin(text: string): Pin | null {
  const targets = /<TargetFrameworks?>([^<]*)/.exec(text.replace(/<!--.*?(-->|$)/gs, ''))?.[1] ?? '';
  const majors = [...targets.matchAll(/\bnet(\d+)\.0/g)].map(([, major]) => Number(major));
  return majors.length > 0 ? versionPin(`${Math.max(...majors)}.0`) : null;
}

function projectFiles({ paths: [project = ''] }: Task): string[] {
  const folders = project.split('/').map((_, depth, names) => names.slice(0, depth));
  return project ? [project, ...folders.reverse().map((names) => [...names, 'Directory.Build.props'].join('/'))] : [];
}

const rootOf = (home: string): string => dirname(dirname(home));

export const DOTNET_SDK: Tool = {
  name: 'the .NET SDK',
  programs: ['dotnet'],
  plugins: ['dotnet', 'dotnet-core'],
  pinFiles: { 'global.json': globalJsonPin },
  implied: { paths: projectFiles, read: frameworkPin },
  search: {
    defaultHome: `dotnet --list-sdks | sed -n '$s|^\\(.*\\) \\[\\(.*\\)\\]$|\\2/\\1|p'`,
    homes: ROOTS.map((root) => `${root}/sdk/*`),
    describe: '[ -f "$home/dotnet.dll" ] && basename "$home"',
    windows: {
      homes: ['%DOTNET_ROOT%', '%ProgramFiles%/dotnet', '%LOCALAPPDATA%/Microsoft/dotnet', '%USERPROFILE%/.dotnet'],
      under: '/sdk/*',
      marker: 'dotnet.dll',
    },
  },
  supported: `>=${OLDEST_MAJOR}`,
  binOf: rootOf,
  variables: ({ home }) => ({ DOTNET_ROOT: rootOf(home), [PINNED_SDK]: home }),
  images: (tag) => [`mcr.microsoft.com/dotnet/sdk:${tag.includes('.') ? tag : `${tag}.0`}`],
};
