import { readFileSync } from 'node:fs';
import { discoverBenchmarks } from '@perfbot/config';
import { artifactFiles } from '@perfbot/report';
import { SHARED_CACHE } from '../dotnet/scene.js';
import { git, pipelineIn } from '../pipeline/scene.js';
import { inTurn } from './crate.js';

export const fileOf = (name) => readFileSync(new URL(`files/${name}`, import.meta.url), 'utf8');

/** Runs a snippet, or else what is found at the head. Rows are by name, with the metric unless that is time. */
export async function run({ dir, commits }, { code, settings, config: own = null, ...more } = {}) {
  const paths = git(dir, 'ls-files').split('\n');
  const { config } = await discoverBenchmarks(own, { paths, read: async (path) => git(dir, 'show', `HEAD:${path}`) });
  const subject = code
    ? { snippet: { language: 'rust', code }, config: own }
    : { snippet: null, suite: { name: 'rust', params: {}, sourceCommit: null }, config };
  const request = { sides: [], filters: [], env: {}, harnessArguments: [], ...subject, ...more };
  const pipeline = await pipelineIn('process', { ...SHARED_CACHE, ...settings });
  const job = (id) =>
    pipeline.run({ dir, commits }, '', { source: { id, url: dir }, request: { ...subject, ...more } });
  const outcome = await (paths.includes('support/Cargo.toml') ? inTurn(job) : job(dir));
  const { results } = outcome.comparisons[0];
  const nameOf = ({ name, metric }) => (metric === 'time' ? name : `${name} ${metric}`);
  return {
    ...outcome,
    rows: Object.fromEntries(results.map((row) => [nameOf(row), row])),
    zip: artifactFiles({ outcome, request, log: outcome.log, cloneUrl: null }),
  };
}
