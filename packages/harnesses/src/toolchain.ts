// A compiler, runtime or package manager whose version a repository can pin.
import { basename } from 'node:path';
import semver from 'semver';
import type { Task } from './task.js';

export interface Installation {
  home: string;
  /** What it says of itself. */
  description: string;
  /** The first version number in that, with three parts. */
  version: string;
  /** It is the one that runs where nothing is pinned. */
  isDefault: boolean;
}

export interface Pin {
  /** Equal for two pins that ask for the same. */
  version: string;
  /** Those that will do, in the order given unless the pin has a preference. */
  choose(installed: Installation[]): Installation[];
  /** Where none will: those that are nearer to it than the default may be, the best first. */
  substitutes?(installed: Installation[]): Installation[];
  /** The version as an official image would be tagged. */
  tag: string | null;
}

interface Requirement {
  file: string;
  read(text: string): Pin | null;
}

export interface Tool {
  name: string;
  /** The first is the one that an installation has in `bin`. */
  programs: [string, ...string[]];
  /** Its names in `.tool-versions` and `mise.toml`. */
  plugins: string[];
  /** By file name, in order of precedence. */
  pinFiles: Record<string, (text: string) => Pin | null>;
  /** Files that imply a version without pinning one. The first that does counts, and only where the sides differ in it. */
  implied?: { paths(task: Task): string[]; read(text: string): Pin | null };
  /** The nearest file of this name says which versions will do. Where no side has a pin, all go by the last side's. */
  required?: Requirement | Requirement[];
  /** Reads a version as the version managers write it. The default is `versionPin`. */
  pinOf?(version: string): Pin | null;
  /** How to find installations, in shell. Folders of asdf and mise, and those on the path, need no mention. */
  search?: {
    /** Prints the default's home, where the program on the path may be a shim. */
    defaultHome?: string;
    /** Patterns. */
    homes: string[];
    /** Prints the version of the one in `$home`. The default asks its program for `--version`. */
    describe?: string;
    /** Windows has no shell to search with. There, the folders on the path and those of mise need no mention. */
    windows?: {
      /** Patterns, with variables as `%NAME%`. */
      homes?: string[];
      /** Where the first of `programs` has another name. */
      program?: string;
      /** Where one such folder holds several installations: the pattern that leads from it to them. */
      under?: string;
      /** A file that each has. Its folder's name is then its version, and it is not asked. */
      marker?: string;
    };
  };
  /** In place of `search`: the build installs it, with its programs in this folder of the checkout. */
  installedAt?: string;
  /** The variables that it then needs. */
  installedWith?: Record<string, string>;
  /** The versions that perfbot can work with. */
  supported?: string;
  /** The default is `bin` in its home. */
  binOf?(home: string): string;
  variables?(installation: Installation, pin: Pin): Record<string, string>;
  /** Official images that may hold it, the best first. */
  images?(tag: string): string[];
}

export const MAX_VERSION_LENGTH = 200;

export const inRange = (installed: Installation[], range: string): Installation[] =>
  installed.filter(({ version }) => semver.satisfies(version, range));

/** A version, the start of one, a range, or the name of a version manager's folder. Null for one that takes any. */
export function versionPin(written: string): Pin | null {
  const version = written
    .trim()
    .slice(0, MAX_VERSION_LENGTH)
    .replace(/^v(?=\d)/i, '');
  if (['', '*', 'system', 'default'].includes(version)) return null;
  const range = version === 'latest' ? '*' : semver.validRange(version);
  const lowest = range && semver.minVersion(range);
  const isPlain = /^\d+(\.\d+){0,2}$/.test(version);
  return {
    version,
    choose: (installed) =>
      version === 'latest'
        ? installed.toSorted((a, b) => semver.rcompare(a.version, b.version))
        : installed.filter(
            (one) =>
              [version, `v${version}`].includes(basename(one.home)) || (range && semver.satisfies(one.version, range)),
          ),
    tag: isPlain ? version : lowest && lowest.major > 0 ? String(lowest.major) : null,
  };
}

/** The version in a file that holds nothing else but comments. */
export function firstVersion(text: string): string {
  return /\S.*/.exec(text.replace(/#.*/g, ''))?.[0].slice(0, MAX_VERSION_LENGTH).trim() ?? '';
}

/** A shell pattern in the folder that a variable names, or else in its usual one. */
export const under = (variable: string, usual: string, pattern: string): string =>
  `"\${${variable}:-${usual}}"/${pattern}`;
