import { inject } from 'vitest';
import { git, pipelineIn } from '../pipeline/scene.js';

/** Lets a container restore packages. The tests' engine has no network of its own. */
const WITH_PACKAGES = { buildNetwork: 'host', caBundle: process.env.SSL_CERT_FILE ?? null };
/** One build cache for all files, since BenchmarkDotNet and the runner take longer to build than most tests to run. */
export const SHARED_CACHE = { ...WITH_PACKAGES, dataDir: inject('sharedCache'), owner: `tests ${process.pid}` };

export async function run(repository, code, { sandbox = 'process', settings, job, ...request } = {}) {
  const pipeline = await pipelineIn(sandbox, { ...SHARED_CACHE, ...settings });
  const snippet = code === null ? null : { language: 'csharp', code };
  // Tests that name the same commits share their builds.
  const source = { id: 'acme/widgets', url: repository.dir };
  const outcome = await pipeline.run(repository, '', { source, request: { snippet, ...request }, ...job });
  const rowsOf = (metric) =>
    Object.fromEntries(
      outcome.comparisons[0].results.filter((row) => row.metric === metric).map((row) => [row.name, row]),
    );
  const bytes = Object.fromEntries(Object.values(rowsOf('allocated')).map(({ name, head }) => [name, head]));
  return { ...outcome, rowsOf, times: rowsOf('time'), bytes, said: outcome.warnings.join('\n') };
}

/** Whether a job would build this commit again as the base of a new head. It is stopped as soon as that shows. */
export async function isBuiltAgain({ dir, commits: [base] }, code, request) {
  git(dir, 'commit', '--allow-empty', '-m', 'Another');
  const stop = new AbortController();
  let first = '';
  function onLog(text) {
    first ||= /\[main\] (Building|Using the cached build)/.exec(text)?.[1] ?? '';
    if (first) stop.abort();
  }
  const sides = { dir, commits: [base, git(dir, 'rev-parse', 'HEAD')] };
  await run(sides, code, { ...request, job: { signal: stop.signal, onLog } }).catch((error) => {
    if (!first) throw error;
  });
  return { Building: true, 'Using the cached build': false }[first];
}

/** The size of `new byte[length]`. Allocations are exact where times are not, so benchmarks report through them. */
export const arrayOf = (length) => 24 + Math.ceil(length / 8) * 8;

export function project({
  properties = '',
  items = '',
  target = '',
  frameworks = '<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>',
} = {}) {
  return `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>${frameworks}${properties}</PropertyGroup>
  <ItemGroup>${items}</ItemGroup>${target}
</Project>`;
}

/** The head does four times the work, allocates where the base did not, and has a new method. */
export function widgets(isHead) {
  return `namespace Acme.Widgets;
public static class Widget
{
    public static int Work(int seed)
    {
        for (int i = 0; i < ${isHead ? 8000 : 2000}; i++) seed = seed * 31 + i;
        return seed;
    }
    public static object Make() => ${isHead ? 'new object()' : 'null'};
    ${isHead ? 'public static int Shiny() => Work(1);' : ''}
}`;
}
