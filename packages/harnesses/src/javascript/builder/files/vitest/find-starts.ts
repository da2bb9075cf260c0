// Works out how people start vitest for a file. What that start means is left to vitest.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from '../../../runner/system/paths.js';
import { manifestAt } from '../../installed.js';
import { dependencyNames } from '../../packages.js';

export interface Start {
  /** The working directory. */
  folder: string;
  /** Where vitest is installed, if it is. */
  installed: string | null;
  /** What a script gives it. */
  words: string[];
  env: Record<string, string>;
  /** It is meant for some files only, and its configuration says which. */
  isSelective: boolean;
}

const CONFIG = /^vite(st)?\.config\.[cm]?[jt]s$/;
const WORKSPACE = /^vitest\.(workspace|projects)\.([cm]?[jt]s|json)$/;
const BENCH_CONFIG = /^vite(st)?\..*bench.*\.[cm]?[jt]s$/;

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === dirname(folder) ? ['.'] : [folder, ...foldersAbove(folder)];
}

const namesIn = (folder: string, pattern: RegExp): string[] =>
  existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];

const hasConfig = (folder: string): boolean => namesIn(folder, CONFIG).length + namesIn(folder, WORKSPACE).length > 0;

export const configsSay = (folders: string[], pattern: RegExp): boolean =>
  folders.some((folder) =>
    namesIn(folder, CONFIG).some((name) => pattern.test(readFileSync(join(folder, name), 'utf8'))),
  );

type Call = Pick<Start, 'words' | 'env'>;

/** The calls of vitest in a script, without what only a shell could work out. */
export function callsIn(script: string): Call[] {
  if (/(^|\s)(cd|--filter|--cwd|-C|-F)\s.*\bvitest\s/.test(script)) return [];
  return script.split(/&&|[;|]/).flatMap((command) => {
    const all = (command.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? []).map((word) => word.replace(/['"]/g, ''));
    const at = all.findIndex((word) => /(^|\/)vitest(\.mjs)?$/.test(word));
    if (at < 0) return [];
    const variables = all.slice(0, at).flatMap((word) => [...word.matchAll(/^(\w+)=([^$`]*)$/g)]);
    return { words: all.slice(at + 1), env: Object.fromEntries(variables.map((match) => match.slice(1))) };
  });
}

const callsFrom = (folder: string): Call[] =>
  Object.values(manifestAt(folder)?.scripts ?? {}).flatMap((script) => callsIn(String(script)));

/** A call that names files counts only for those, and then comes first. Without the names, alike calls share a process. */
export function benchCallsFor(path: string, calls: Call[]): Call[] {
  const found = calls.flatMap(({ words, env }) => {
    const [before, after] = [words.slice(0, words.indexOf('bench') + 1), words.slice(words.indexOf('bench') + 1)];
    const rest = after.filter((word) => word !== '--run');
    const names = rest.splice(
      0,
      [...rest, '-'].findIndex((word) => word.startsWith('-')),
    );
    const isNamed = names.some((name) => path.includes(name.replace(/^\.\/|\*.*/g, '')));
    return before.length > 0 && (isNamed || names.length === 0)
      ? { isNamed, call: { words: [...before, ...rest], env } }
      : [];
  });
  return found.sort((a, b) => Number(b.isNamed) - Number(a.isNamed)).map(({ call }) => call);
}

function configIn(words: string[]): string[] {
  const file = /(?:^| )(?:-c|--config)[ =](\S+)/.exec(words.join(' '))?.[1];
  return file ? ['--config', file] : [];
}

export interface Starts {
  /** The likeliest first. */
  selective: Start[];
  /** From the nearest folder that has to do with vitest. */
  nearest: Start;
  isConfigured: boolean;
  /** A guess, for where vitest can't be asked. */
  hasGlobals: boolean;
}

export function findStarts(path: string): Starts {
  const folders = foldersAbove(path);
  const startAt = (folder: string, call: Partial<Start> = {}): Start => ({
    folder,
    installed:
      [...folders.slice(folders.indexOf(folder)), ...folders]
        .map((one) => join(one, 'node_modules/vitest'))
        .find((one) => existsSync(join(one, 'package.json'))) ?? null,
    words: [],
    env: {},
    isSelective: true,
    ...call,
  });

  const scripted = folders.flatMap((folder) => {
    const calls = benchCallsFor(path, callsFrom(folder));
    const configs = namesIn(folder, BENCH_CONFIG).map((name) => ({ words: ['--config', name] }));
    return [...calls, ...configs].map((call) => startAt(folder, call));
  });
  const folder =
    folders.find((one) => callsFrom(one).length > 0 || hasConfig(one)) ??
    folders.find((one) => dependencyNames(manifestAt(one) ?? {}).includes('vitest')) ??
    '.';
  const [call] = callsFrom(folder);
  // A project is run from the folder that lists it, unless its package starts vitest itself.
  const listing = (call ? [] : folders.slice(folders.indexOf(folder) + 1)).filter(
    (one) => namesIn(one, WORKSPACE).length > 0 || configsSay([one], /\b(projects|workspace)\s*[:,]/),
  );
  const words = hasConfig(folder) ? [] : configIn(call?.words ?? []);
  const selective = [...scripted, ...listing.map((one) => startAt(one))];
  const nearest = startAt(folder, { words, isSelective: false });
  const setsUp = ({ words: given }: Start): boolean =>
    given.some((word) => /^(-c|-r|--(config|root|mode|environment|dom|globals|workspace))\b/.test(word));
  return {
    selective,
    nearest,
    isConfigured: folders.some(hasConfig) || [...selective, nearest].some(setsUp),
    hasGlobals: configsSay(folders, /\bglobals:\s*true/),
  };
}
