// A package's scripts, with nothing left in them but what builds it.
import { load } from './packages.js';

type Scripts = Record<string, string>;

export const BUILD_SCRIPTS = ['build', 'compile'];
export const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall'];
/** An install runs these too. */
export const PREPARE_SCRIPTS = ['prepublish', 'prepare'];
/** What runs before a package is packed for its registry, in npm's order. */
export const PACK_SCRIPTS = ['prepublishOnly', 'prepack', 'prepare'];
export const BENCHMARK_SCRIPTS = ['bench', 'benchmark', 'benchmarks', 'perf'];

const NOTHING = 'true';
const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})(?![\\w./-])`;

/** Text in quotes, or else anything up to the next operator. A pipeline is one command. */
const COMMAND = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|\|(?!\|)(?<!\|\|)|[^"'\\;&|()\n])+/g;
const KEYWORDS = /^\s*(?:(?:if|then|else|elif|do|while|!|\{)\s+)*/;
const SYNTAX = /^(fi|done|\}|for \w+ in .*)$/;
/** These ask whether npm is publishing, and are answered as if it were. */
const ANSWERS = new Map([
  ['in-publish', NOTHING],
  ['not-in-publish', 'false'],
]);
/** What stands before the program that does the work. */
const LAUNCHERS = new RegExp(
  String.raw`^(?:\w+=(?:"[^"]*"|'[^']*'|\S*)\s+|(?:${anyOf('cross-env env npx bunx exec')}|(?:npm|pnpm|yarn) (?:exec|dlx))\s+(?:-\S*\s+)*|\S*node_modules/\.bin/)*`,
);
const MANAGER = String.raw`(?:npm|pnpm|yarn|bun|lerna)(?:\s+(?:(?:-w|--workspace|--filter|-F|--prefix|--cwd|-C|workspace)\s+\S+|-\S+|workspaces|foreach|npm))*\s+`;

const PUBLISHES = `${MANAGER}${anyOf('publish unpublish version dist-tag deprecate login whoami')}`;
const CHECKERS = `
  jest vitest mocha _mocha ava tap tape uvu jasmine karma qunit c8 nyc istanbul borp playwright cypress tsd codecov coveralls
  eslint tslint oxlint xo standard jshint stylelint publint attw size-limit commitlint`;
const RELEASERS = `
  np release-it semantic-release standard-version bumpp gh-pages gh clean-publish safe-publish-latest
  husky simple-git-hooks lefthook only-allow puppeteer`;
const SKIPPED = new RegExp(
  `^(?:${[
    PUBLISHES,
    `(?:${MANAGER})?${anyOf(`${CHECKERS} ${RELEASERS}`)}`,
    `${MANAGER}audit\\b`,
    `(?:changeset|jsr|vsce|ovsx)\\s+${anyOf('publish version tag')}`,
    String.raw`git(?:\s+-[cC]\s+\S+|\s+-\S+)*\s+(?:${anyOf('push tag commit add pull')}|config\b.*hooksPath|diff\b.*--(?:exit-code|quiet))`,
    String.raw`(?:node|tsx)\s+(?:-\S+\s+)*(?:--test\b|(?:\./)?tests?(?:/|(?:\.[cm]?[jt]s)?(?:\s|$)))`,
    String.raw`(?:make|just|gulp|grunt|(?:turbo|nx)(?: run)?)(?:\s+(?:tests?|check|lint|publish))+$`,
    String.raw`(?:cargo|go|deno|dotnet)\s+${anyOf('test publish')}`,
    String.raw`(?:(?:ba)?sh\s+)?(?:\S*/)?(?:tests?|lint|publish)\.sh(?:\s|$)`,
    String.raw`tsc\b.*--noEmit(?!\w|\s+false)`,
    String.raw`(?:prettier|biome)\b.*\s(?:--check|check|lint|ci)\b`,
  ].join('|')})`,
);

/** All that stays of a script which by its name is for something else, as `tsc` does of `"test": "tsc && mocha"`. */
const BUILDS = new RegExp(
  `^(?:${MANAGER}(?:run(?:-script)?\\s+)?(?:-\\S+\\s+)*(?:build|compile|bundle)\\b|${anyOf('tsc tsup tshy rollup babel swc esbuild webpack unbuild microbundle')})`,
);
const FOR_CHECKS = /^(pre|post)?(tests?|lint|coverage|e2e|typecheck)([:_.-]|$)|:(tests?|lint)$/;
const FOR_PUBLISHING = /^((post)?publish|(pre|post)?deploy)([:_.-]|$)/;
/** A build may call these for an optimised build, to write its version into a file, or to fetch a tool that it lacks. */
const FOR_RELEASES = /^(pre|post)?(release|version|push|tag|checks?|verify|validate|spec|unit|smoke)([:_.-]|$)/;
/** A script that is there to stop a publish from the wrong place. */
const REFUSAL = /^(echo\s("[^"]*"|'[^']*'|[^;&|])*(&&|;)\s*)*(exit 1|false)$/;

function keepCommands(script: string, isKept: (command: string) => boolean): string {
  return script.replace(COMMAND, (text) => {
    const keywords = KEYWORDS.exec(text)?.[0] ?? '';
    const command = text.slice(keywords.length).trim();
    const answer = ANSWERS.get(command);
    if (!answer && (command === '' || SYNTAX.test(command) || isKept(command.replace(LAUNCHERS, '')))) return text;
    return `${keywords}${answer ?? NOTHING}${/\s*$/.exec(text)?.[0]}`;
  });
}

/** These scripts, and all that they name, in whichever package. */
export function reachedFrom(names: string[], packages: Scripts[]): Set<string> {
  const known = [...new Set(packages.flatMap(Object.keys))];
  const reached = new Set(names);
  // A set's loop also visits what is added to it meanwhile.
  for (const name of reached) {
    if (!known.includes(name)) continue;
    const picomatch: typeof import('picomatch') = load('picomatch');
    const words = packages.flatMap((scripts) => scripts[name]?.match(/[\w:.*-]+/g) ?? []);
    const patterns = words.map((word) => word.replace(/^(npm|pnpm|yarn):/, '')).filter((word) => /\w/.test(word));
    const isNamed = picomatch([`pre${name}`, `post${name}`, ...patterns, ...(words.includes('t') ? ['test'] : [])]);
    for (const other of known) if (isNamed(other)) reached.add(other);
  }
  return reached;
}

/** Each package's scripts, in which any command that would test or publish does nothing. Those that no build reaches stay. */
export function onlyBuilding(packages: Scripts[]): Scripts[] {
  const ofBuild = reachedFrom([...BUILD_SCRIPTS, ...INSTALL_SCRIPTS, ...packages.flatMap(preparationsIn)], packages);
  const reached = reachedFrom([...ofBuild, ...PREPARE_SCRIPTS, ...PACK_SCRIPTS], packages);
  function edit(name: string, script: string): string {
    if (!reached.has(name)) return script;
    if (PACK_SCRIPTS.includes(name) && REFUSAL.test(script.trim())) return NOTHING;
    const isAside =
      FOR_CHECKS.test(name) || FOR_PUBLISHING.test(name) || (FOR_RELEASES.test(name) && !ofBuild.has(name));
    if (!isAside) return keepCommands(script, (command) => !SKIPPED.test(command));
    const builds = (command: string): boolean => BUILDS.test(command) && !SKIPPED.test(command);
    const hasBuild = script.match(COMMAND)?.some((command) => builds(command.trim().replace(LAUNCHERS, '')));
    return hasBuild
      ? keepCommands(script, (command) => builds(command) || /^(cd|rm|rimraf|mkdir)\s/.test(command))
      : NOTHING;
  }
  return packages.map((scripts) =>
    Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, edit(name, String(script))])),
  );
}

export const doesSomething = (script = ''): boolean => /\w/.test(script.replaceAll(NOTHING, ''));

/** The scripts that a package's own way to run its benchmarks runs first, but for the usual build. */
export function preparationsIn(scripts: Scripts): string[] {
  const name = BENCHMARK_SCRIPTS.find((one) => scripts[one]);
  if (!name) return [];
  const calls = String(scripts[name]).matchAll(
    /\b(?:npm run|(?:pnpm|yarn|bun)(?: run)?|run-s) ((?:build|compile|bundle)[\w:.-]*)/g,
  );
  const called = [...calls].map(([, one = '']) => one).filter((one) => !BUILD_SCRIPTS.includes(one));
  return [`pre${name}`, ...called].filter((one) => scripts[one]);
}

/** The commands of these scripts, and of those that they run. */
export const commandsOf = (scripts: Scripts, names: string[]): string[] =>
  [...reachedFrom(names, [scripts])]
    .flatMap((one) => scripts[one]?.match(COMMAND) ?? [])
    .map((command) => command.trim().replace(LAUNCHERS, ''));

export const patchesCode = (scripts: Scripts, name: string): boolean =>
  commandsOf(scripts, [name]).some((command) => /\b(patch(es)?|git apply)\b/.test(command));

/** Whether the script, or one that it runs, plainly makes or changes code. */
export const makesCode = (scripts: Scripts, name: string): boolean =>
  patchesCode(scripts, name) ||
  commandsOf(scripts, [name]).some(
    (command) => BUILDS.test(command) || /\b(build|compile|gyp|make|cmake|generate|cp)\b/.test(command),
  );
