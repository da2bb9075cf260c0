// Times a whole job whose harness reports 5,000 benchmarks at once: reading every launch, judging, the zip's files and
// the comment. The harness only prints prepared files, so that the time is perfbot's own.
//   node test/benchmarks/large-report.mjs
import { createPipeline, PIPELINE_DEFAULTS } from '@perfbot/measure';
import { artifactFiles, renderComment } from '@perfbot/report';
import { commit, temporaryFolder } from './repository.mjs';

const BENCHMARKS = 5000;
const LAUNCHES = 30;
const CONFIG = `suites:
  large:
    benchmarks:
      - run: echo >> launched; cat "launch-$(($(wc -l < launched) % ${LAUNCHES})).txt"
        format: go
`;

/** Every tenth benchmark takes `factor` times as long. */
function launches(factor) {
  const line = (_, index) =>
    `BenchmarkCase${index}-8 1000 ${((100 + index) * (index % 10 === 0 ? factor : 1) * (1 + 0.01 * Math.random())).toFixed(2)} ns/op`;
  const text = () => `pkg: example.com/large\n${Array.from({ length: BENCHMARKS }, line).join('\n')}\nPASS\n`;
  return Object.fromEntries(Array.from({ length: LAUNCHES }, (_, launch) => [`launch-${launch}.txt`, text()]));
}

const dir = temporaryFolder();
const sides = [1, 1.2].map((factor, index) => ({
  commit: commit(dir, launches(factor)),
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
  config: CONFIG,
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
