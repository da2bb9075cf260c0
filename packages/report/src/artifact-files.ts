import { DISTRIBUTIONS_FILE, type Files, type Outcome, type Request } from '@perfbot/contracts';
import { renderCsv, renderRoundsCsv, renderSamplesCsv } from './csv.js';
import { distributionsOf } from './distributions.js';
import { renderMarkdown } from './render-comment.js';
import { CONFIG_FILE, reproduceScript } from './reproduce.js';
import { shorten } from './visible-text.js';

export interface ArtifactInput {
  outcome: Outcome;
  request: Request;
  /** The name for the request's snippet, if it has one. */
  snippetFile: string | null;
  log: string;
  /** Null for a local run. */
  cloneUrl: string | null;
}

/** The zip's contents, by relative path. */
export function artifactFiles({ outcome, request, snippetFile, log, cloneUrl }: ArtifactInput): Files {
  const { report, samples } = outcome;
  const suite = request.suite && {
    ...request.suite,
    sourceCommit: report.suite?.source?.commit ?? request.suite.sourceCommit,
  };
  const files = new Map<string, Files[string]>([
    ['report.json', json(report)],
    ['report.csv', renderCsv(report)],
    ['report.md', renderMarkdown(report)],
    ['samples.csv', renderSamplesCsv(samples)],
    [DISTRIBUTIONS_FILE, JSON.stringify(distributionsOf(outcome))],
    ['machine.json', json(report.machine)],
    ['log.txt', log],
    ['reproduce.sh', reproduceScript({ ...request, suite }, snippetFile, cloneUrl)],
  ]);
  if (snippetFile && request.snippet) files.set(snippetFile, request.snippet.code);
  if (request.config !== null) files.set(CONFIG_FILE, request.config);

  // Letter case is ignored, as it is by the file systems on which many people unpack.
  const taken = new Set([...files.keys()].map((path) => path.toLowerCase()));
  const rounds = outcome.rounds
    .filter(({ columns }) => columns.length > 0)
    .map((one) => [`rounds/${flat(one.benchmark)}/${flat(one.metric)}.csv`, renderRoundsCsv(one)] as const);
  for (const [wanted, content] of [...rounds, ...Object.entries(outcome.files)]) {
    const path = freePath(safePath(wanted), taken);
    taken.add(path.toLowerCase());
    files.set(path, content);
  }
  return Object.fromEntries(files);
}

const flat = (name: string): string => shorten(name, 80).replace(/[\\/]/g, '_');

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** A path may hold a label or a benchmark's name, and must unpack inside the zip's folder on every system. */
function safePath(path: string): string {
  const segments = shorten(path, 200)
    .split(/[\\/]/)
    .filter((segment) => !/^[. ]*$/.test(segment))
    .map((segment) => segment.replace(/[\p{C}<>:"|?*]/gu, '_'));
  return segments.join('/') || 'unnamed';
}

function freePath(path: string, taken: Set<string>): string {
  let candidate = path;
  for (let copy = 2; taken.has(candidate.toLowerCase()); copy++) {
    candidate = path.replace(/(\.[^./]+)?$/, `-${copy}$1`);
  }
  return candidate;
}
