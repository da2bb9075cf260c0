// Times a whole job whose harness reports 5,000 benchmarks at once: reading every launch, judging, the zip's files and
// the comment.
//   node test/benchmarks/large-report.mjs
import { createPipeline, PIPELINE_DEFAULTS } from '@perfbot/pipeline';
import { artifactFiles, renderComment } from '@perfbot/report';
import { preparedConfig, preparedLaunches } from './prepared-launches.mjs';
import { commit, temporaryFolder } from './repository.mjs';

const BENCHMARKS = 5000;

const dir = temporaryFolder();
const sides = [1, 1.2].map((factor, index) => ({
  commit: commit(dir, preparedLaunches(BENCHMARKS, factor)),
  label: ['main', 'PR'][index],
}));
const suite = { name: 'large', params: {}, sourceCommit: null };
const request = {
  sides,
  snippet: null,
  suite,
  filters: [],
  env: {},
  precise: false,
  harnessArguments: [],
  config: preparedConfig(),
};
const settings = { dataDir: temporaryFolder(), owner: 'bench', sandbox: { kind: 'process' }, hostEnv: process.env };
const pipeline = await createPipeline({ ...PIPELINE_DEFAULTS, ...settings });

let start;
const outcome = await pipeline.run({
  source: { id: dir, url: dir },
  request,
  signal: new AbortController().signal,
  onProgress: ({ step }) => {
    if (step === 'measure') start = performance.now();
  },
  onLog: () => {},
});
artifactFiles({ outcome, request, log: '', cloneUrl: null });
const links = { zip: null, log: null, manual: null, repository: null };
const comment = renderComment(outcome.report, { target: '', requester: null, layout: 'default', links, notes: [] });
const seconds = (performance.now() - start) / 1000;

const { results } = outcome.report.comparisons[0];
const bytes = Buffer.byteLength(comment);
console.log(comment.split('\n', 1)[0]);
console.log(
  `${results.length} rows from ${2 * results[0].pairs} launches in ${seconds.toFixed(1)} s. The comment has ${bytes} bytes.`,
);
process.exitCode = seconds < 5 && bytes < 65_536 && results.length === BENCHMARKS ? 0 : 1;
