import type { Triage } from '@perfbot/bot';
import {
  amountCells,
  benchmarkCell,
  commitLink,
  counted,
  culpritText,
  diffLink,
  doubtText,
  MAX_TEXT_BYTES,
  percent,
  ratioText,
  TITLE_PREFIX,
  table,
} from '@perfbot/bot';
import { ARCHITECTURES } from '@perfbot/command';
import { resultsOf } from '@perfbot/contracts';
import type { IssueText } from '@perfbot/forge';
import { cellCode, codeBlock, escapeText, inlineCode, reproduceCommand } from '@perfbot/report';
import type { Entry, IssueContent } from '../history/issues/issue-content.js';
import { evidenceText, type Publish } from './issue-evidence.js';

const SYSTEM_NAMES: Record<string, string> = { linux: 'Linux', windows: 'Windows', macos: 'macOS' };
const MAX_SUSPECTS = 10;
/** How many changes get a row, and how many their evidence, until the text fits. */
const ALLOWANCES = [
  [200, 8],
  [100, 4],
  [25, 2],
  [5, 1],
  [1, 0],
] as const;

/** As in `Linux/arm64`. */
export function machineName(machine: string): string {
  const tags = machine.split('_').filter(Boolean);
  return tags.map((tag) => SYSTEM_NAMES[tag] ?? tag).join('/') || 'Any machine';
}

export function issueText(
  content: IssueContent,
  triage: Triage,
  links: { manual: string; publish: Publish },
): IssueText {
  const { finding, entries } = content;
  const machines = [...new Set(entries.map(({ series }) => machineName(series.machine)))].sort();
  const where = machines.length > 3 ? counted(machines.length, 'machine') : machines.join(', ');
  const what = counted(entries.length, finding.kind === 'regression' ? 'Regression' : 'Improvement');
  const title = `${TITLE_PREFIX}${where}: ${what} on ${new Date(finding.foundAt).toISOString().slice(0, 10)}`;
  const mentions = triage.mention.length > 0 ? [`cc ${triage.mention.map((name) => `@${name}`).join(' ')}`] : [];

  let body = '';
  for (const [rows, proofs] of ALLOWANCES) {
    const runs = groupBy(entries.slice(0, rows), ({ change }) => String(change.jobId));
    body = [
      ...causeText(content),
      ...runs.flatMap((run) => runText(content, run, runs.length > 1)),
      ...(entries.length > rows
        ? [`${counted(entries.length - rows, 'smaller change')} didn't fit here. The artifacts have them.`]
        : []),
      ...(proofs > 0 ? [entries.length > proofs ? `## Evidence for the largest ${proofs}` : '## Evidence'] : []),
      ...entries
        .slice(0, proofs)
        .map((entry, index) => evidenceText(content, entry, { ...links, isOpen: index === 0 })),
      ...(finding.kind === 'regression'
        ? ['I close this issue when the benchmarks recover. If you close it, I leave it closed.']
        : []),
      [...mentions, `[Manual](${links.manual})`].join(' · '),
    ].join('\n\n');
    if (Buffer.byteLength(body) <= MAX_TEXT_BYTES) break;
  }
  return { title, body, labels: triage.labels };
}

function causeText({ repository, finding, culprit, suspects, entries }: IssueContent): string[] {
  const { baseCommit, headCommit, doubt, kind, branch } = finding;
  const [{ change, series, report }] = entries as [Entry];
  const effect =
    `${counted(entries.length, kind)} on ${inlineCode(branch)}, ${entries.length > 1 ? 'the largest ' : ''}in ` +
    `${benchmarkCell(series.benchmark, series.metric)}: ${amountCells(change.result).join(' → ')}, ` +
    `ratio ${ratioText(report, change.result)}.`;
  if (doubt !== null) {
    const listed = suspects
      .slice(-MAX_SUSPECTS)
      .map(({ commit, title }) => `- ${commitLink(repository, commit)} ${escapeText(title)}`);
    const earlier =
      suspects.length > MAX_SUSPECTS ? [`- ${counted(suspects.length - MAX_SUSPECTS, 'earlier commit')}`] : [];
    const range = `${counted(suspects.length, 'commit')} of ${diffLink(repository, baseCommit, headCommit)}`;
    return [effect, `**The cause is among the ${range}.** ${doubtText(doubt)}`, [...earlier, ...listed].join('\n')];
  }
  return [
    culprit
      ? culpritText(repository, culprit)
      : `**Caused by ${commitLink(repository, headCommit)}**: ${escapeText(finding.title)}`,
    effect,
  ];
}

/** The changes that one comparison showed. */
function runText(content: IssueContent, entries: [Entry, ...Entry[]], isOneOfMany: boolean): string[] {
  const { repository, finding } = content;
  const [{ series, change, report, request, links }] = entries;
  const { machine } = report;
  const architecture = series.machine.split('_').find((tag) => ARCHITECTURES.includes(tag)) ?? machine.architecture;
  const facts = [
    ['Architecture', `${cellCode(architecture)}, ${cellCode(machine.cpu)}`],
    ['OS', cellCode(machine.system)],
    ...(report.runtime.length > 0 ? [['Runtime', report.runtime.slice(0, 3).map(cellCode).join(', ')]] : []),
    ['Suite', cellCode(series.suite)],
    ['Baseline', commitLink(repository, change.baseCommit, change.baseCommit)],
    ['Compare', commitLink(repository, change.headCommit, change.headCommit)],
    ['Diff', diffLink(repository, change.baseCommit, change.headCommit)],
    ['Artifacts', `[Both sides' logs, samples and kept files](${links.zip}) · [Log](${links.log})`],
  ];
  const { profile: _, ...plain } = request;
  const token = `${repository.forge.toUpperCase()}_TOKEN`;
  const header = repository.isPrivate ? `--header "Authorization: Bearer $${token}" ` : '';
  const repro = [
    `git clone ${repository.cloneUrl} repository && cd repository`,
    `curl -fsSLO ${header}${links.zip} && unzip -qo artifacts.zip perfbot.yml`,
    reproduceCommand(plain),
  ];
  return [
    `## Run information${isOneOfMany ? `: ${inlineCode(series.suite)} on ${machineName(series.machine)}` : ''}`,
    table(['Name', 'Value'], facts),
    ...groupBy(entries, groupOf).flatMap((group) => [
      `### ${finding.kind === 'regression' ? 'Regressions' : 'Improvements'} in ${inlineCode(groupOf(group[0]))}`,
      groupTable(content, group),
    ]),
    '### Repro',
    ...(repository.isPrivate ? [`Set \`${token}\` to a token of yours that can read the code.`] : []),
    codeBlock(repro.join('\n'), 'sh'),
  ];
}

/** Its file and groups, its class, or its command. */
function groupOf({ series: { benchmark, suite } }: Entry): string {
  const group = /^(.+) > /s.exec(benchmark) ?? /^([^(/]+)\//.exec(benchmark) ?? /^([\w.<>+]+)\.[A-Z]/.exec(benchmark);
  return group?.[1]?.slice(0, 200) ?? suite;
}

function groupTable(content: IssueContent, entries: Entry[]): string {
  const counts = entries.map(instructionsOf);
  const hasCounts = counts.some((count) => count !== null);
  const rows = entries.map((entry, index) => {
    const { series, change, report } = entry;
    const [count, noise, { interval }] = [counts[index], content.noiseOf(entry), change.result];
    const isExact = interval !== null && interval[0] === interval[1];
    const instructions = count
      ? [...amountCells({ ...count, unit: '' }), (count.head / count.base).toFixed(2)]
      : ['', '', ''];
    return [
      benchmarkCell(series.benchmark.replace(`${groupOf(entry)} > `, ''), series.metric),
      ...amountCells(change.result),
      ratioText(report, change.result),
      isExact ? 'none' : noise === null ? 'not known yet' : `±${percent(noise)}`,
      ...(hasCounts ? instructions : []),
    ];
  });
  const heads = ['Benchmark', 'Baseline', 'Test', 'Test/Base', 'Usual noise'];
  return table([...heads, ...(hasCounts ? ['Baseline instructions', 'Test instructions', 'Ratio'] : [])], rows);
}

/** From the profiling pass, or from a metric of the suite's own. */
function instructionsOf({ report, series }: Entry): { base: number; head: number } | null {
  const profile = report.comparisons[0]?.profiles?.find(({ name }) => name === series.benchmark);
  const count =
    profile?.counters.find(({ name }) => name === 'instructions') ??
    resultsOf(report).find(({ name, metric }) => name === series.benchmark && metric === 'instructions');
  return count?.base && count.head !== null ? { base: count.base, head: count.head } : null;
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}
