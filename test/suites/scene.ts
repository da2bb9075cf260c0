import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { artifactFiles } from '@perfbot/report';
import { stringify } from 'yaml';
import { pipelineIn } from '../pipeline/scene.js';

/** Runs suites, given as an object or by name from a configuration's text. Rows are by name and metric. */
export async function suitesIn(sandbox, settings) {
  const pipeline = await pipelineIn(sandbox, settings);
  return async function run(repository, suite, { params = {}, config, request: more, ...job } = {}) {
    const request = {
      snippet: null,
      suite: { name: config ? suite : 'sample', params, sourceCommit: null },
      config: config ?? stringify({ suites: { sample: suite } }),
      ...more,
    };
    const outcome = await pipeline.run(repository, '', { request, ...job });
    const { results, logs } = outcome.comparisons[0];
    const whole = { sides: [], filters: [], env: {}, harnessArguments: [], ...request };
    return {
      ...outcome,
      logs,
      rows: Object.fromEntries(results.map((row) => [`${row.name} ${row.metric}`, row])),
      verdicts: Object.fromEntries(results.map((row) => [`${row.name} ${row.metric}`, row.verdict])),
      zip: artifactFiles({ outcome, request: whole, log: outcome.log, cloneUrl: null }),
      said: outcome.warnings.join('\n'),
    };
  };
}

export async function runSuite(...args) {
  return (await suitesIn('process'))(...args);
}

/** The files of a folder of `examples`, and its configuration. */
export function example(name) {
  const dir = fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name));
  const files = Object.fromEntries(paths.map((path) => [relative(dir, path), readFileSync(path, 'utf8')]));
  function changed(path, from, to) {
    if (!files[path].includes(from)) throw new Error(`${path} lacks ${from}`);
    return { [path]: files[path].replace(from, to) };
  }
  return { files, config: files['.github/perfbot.yml'], changed };
}
