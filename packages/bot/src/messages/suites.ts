import { kindOf, type Repository } from '@perfbot/forge';
import { DEFAULT_LANGUAGE, type FoundScript, FRAMEWORKS, LANGUAGES, listed } from '@perfbot/harnesses';
import { codeBlock, escapeText, inlineCode } from '@perfbot/report';
import type { ConfigPlace } from '../config-place.js';
import { configName } from './config.js';
import { counted } from './formatting.js';

const MAX_MISTAKES = 5;
const MAX_SCRIPTS = 5;
const SAMPLE_SUITE = `suites:
  startup:
    benchmarks:
      - name: help
        run: node cli.js --help`;

export function noBenchmarks(name: string, place: ConfigPlace): string {
  const { tag, first } = DEFAULT_LANGUAGE.examples;
  return [
    `There is nothing to run: the repository has no suites, and I found no benchmarks for ${listed(FRAMEWORKS)}. ` +
      'Put a benchmark in a code block under the command:',
    codeBlock(`@${name}\n\n\`\`\`${tag}\n${first}\`\`\``),
    `Or add a suite to ${configName(place)}:`,
    codeBlock(SAMPLE_SUITE, 'yaml'),
  ].join('\n\n');
}

export function scriptsNote(scripts: FoundScript[], place: ConfigPlace): string {
  const named = scripts.slice(0, MAX_SCRIPTS);
  const more = scripts.length > named.length ? [counted(scripts.length - named.length, 'more script')] : [];
  const paths = listed([...named.map(({ path }) => inlineCode(path.slice(0, 200))), ...more], 'and');
  const { path = '', run = '' } = scripts[0] ?? {};
  const [name, command] = [JSON.stringify(path.slice(-200)), JSON.stringify(run)];
  return [
    `${paths} can't be run in slices. To time ${scripts.length > 1 ? 'the first' : 'it'} as a whole, put this line in ${configName(place)}:`,
    codeBlock(`suites: { script: { benchmarks: { name: ${name}, run: ${command} } } }`, 'yaml'),
  ].join('\n\n');
}

export function discoveredNote(): string {
  return 'No suite is configured, so these are the benchmarks that I found. `perfbot init` writes them down.';
}

export function partlySearched(repository: Repository): string {
  return `The repository has more files than ${kindOf(repository).name} lists, so I searched only some of them for benchmarks.`;
}

/** `message` names an unknown suite or parameter, and may list a great many known ones. */
export function wrongChoice(message: string): string {
  return `Nothing was run. ${escapeText(message.slice(0, 2000))}`;
}

export function paramNeedsSuite(): string {
  return "Nothing was run: `-param` sets a suite's parameter. Name the suite with `-suite`, or use `--envvars` for a snippet.";
}

export function optionNeedsHarness(option: string): string {
  const { name, harness, options } =
    LANGUAGES.find((one) => one.options?.some(({ spelling }) => spelling === option)) ?? {};
  return `Nothing was run: ${inlineCode(option)} is an option of ${options?.[0]?.owner}, and this would run no ${name} snippet and no \`${harness?.entry.key}\` suite. Remove it.`;
}

export function brokenSuite(place: ConfigPlace, name: string, mistake: string): string {
  return `The suite ${inlineCode(name)} can't run, because of ${configName(place)}.\n\n${codeBlock(mistake.slice(0, 2000))}`;
}

export function sourceOutOfReach(suite: string, repository: string): string {
  return (
    `The suite ${inlineCode(suite)} can't run: its source ${inlineCode(repository.slice(0, 200))} is not a repository ` +
    'that I may read for this one. A private source needs me installed, and serves only those private repositories of ' +
    'the same owner that `source-for` names, in the configuration on its default branch.'
  );
}

export function sourceUnanswered(repository: Repository): string {
  return `${kindOf(repository).name} didn't say whether this suite's source may be used.`;
}

export function sourceRefMissing(suite: string, repository: string, ref: string): string {
  return `The suite ${inlineCode(suite)} can't run: its source ${inlineCode(repository)} has no ${inlineCode(ref)}.`;
}

export function firstMistakes(mistakes: string[]): string[] {
  const distinct = [...new Set(mistakes)];
  const more = distinct.length - MAX_MISTAKES;
  return [
    ...distinct.slice(0, MAX_MISTAKES),
    ...(more > 0 ? [`${counted(more, 'more suite')} can't run either.`] : []),
  ];
}

export function nothingCouldRun(reasons: string[]): string {
  return [...reasons, 'Nothing was run.'].join('\n\n');
}
