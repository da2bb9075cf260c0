import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { command, library, WORK } from '../support/sample-library.js';
import { engine, hasEngine } from '../support/services.js';
import { CONFIG, GROWN, sizeSuites, withSuites } from '../support/size-suites.js';
import { packedAction, READS, TOOLS, workflowScene } from './scene.js';

const packed = packedAction();
const unzip = (path, name) => execFileSync('unzip', ['-p', path, name], { encoding: 'utf8' });
const IN_CONTAINERS = hasEngine
  ? { DOCKER_HOST: `unix://${engine.socket}`, PERFBOT_NODE_IMAGE: engine.image, PERFBOT_BUILD_NETWORK: 'none' }
  : {};
const ALL_PASS = ['plan success', 'measure success', 'report success'];

function zipOf(measurement) {
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(JSON.stringify(measurement)), 'measurement.json');
  zip.end();
  return buffer(zip.outputStream);
}

describe.skipIf(!TOOLS)('under act', () => {
  test('a pull request gets a summary, a zip and one comment, from two shards', async () => {
    const benchmarks = ['index.js', 'package.json', CONFIG].map((size) => ({ name: size, size }));
    const { repo, act, repliesIn } = await workflowScene(
      packed,
      withSuites({ size: { benchmarks, on: { schedule: '0 3 * * *' } } }),
      (workflow) => workflow.replace('shards: 1', 'shards: 2').replace('# fail-on', 'fail-on'),
    );
    await repo.commit({ as: 'maintainer', branch: 'topic', files: GROWN });
    const pull = await repo.openPull({ as: 'maintainer', head: 'topic' });
    // The base is where the branch began.
    await repo.commit({ as: 'maintainer', files: { 'package.json': '{}' } });

    const slower = await act('pull_request');
    expect(slower.jobs, slower.log).toEqual(['plan success', 'measure success', 'measure success', 'report failure']);
    const [comment] = repliesIn(pull);
    expect(comment.body).toMatch(/`index\.js`.*(larger|worse)/);
    for (const { name } of benchmarks) expect(slower.summaryOf('report')).toContain(name);
    const names = ['perfbot-1', 'perfbot-2'].map((zip) =>
      JSON.parse(unzip(slower.artifacts[zip], 'report.json')).comparisons[0].results.map(({ name }) => name),
    );
    expect(names).toEqual([['index.js', CONFIG], ['package.json']]);

    await repo.commit({ as: 'maintainer', files: { [CONFIG]: 'suites: [' } });
    expect((await act('pull_request')).jobs, 'a required check').toEqual(['plan failure', 'report failure']);
  });

  test("a fork's run writes nothing, the second workflow posts for it, and a forged report gets nowhere", async () => {
    const { repo, playground, act, repliesIn } = await workflowScene(packed, withSuites({ size: {} }));
    await repo.commit({ as: 'maintainer', branch: 'other', files: { 'other.txt': '' } });
    const other = await repo.openPull({ as: 'maintainer', head: 'other' });
    const fork = await repo.fork({ as: 'stranger' });
    await fork.commit({ as: 'stranger', branch: 'topic', files: { ...GROWN, [CONFIG]: sizeSuites({ own: {} }) } });
    const pull = await repo.openPull({ as: 'stranger', head: 'topic', fork });
    const writes = [];
    playground.observe(
      ({ request }) => request && request.method !== 'GET' && request.path !== '/graphql' && writes.push(request.path),
    );

    const run = await act('pull_request', { permissions: READS });
    expect(run.jobs, run.log).toEqual(ALL_PASS);
    expect(run.summaryOf('measure')).toMatch(/`all`.*(larger|worse)/);
    expect(writes).toEqual([]);

    let id = 100;
    function complete(measurement) {
      repo.addArtifact({ runId: ++id, name: 'perfbot-1', zip: readFileSync(run.artifacts['perfbot-1']) });
      repo.addArtifact({ runId: id, name: 'perfbot-measurement-1', zip: measurement });
      const head_repository = { full_name: fork.fullName, name: fork.name, owner: { login: fork.owner } };
      const head = { head_sha: pull.headSha, head_branch: 'topic', head_repository, pull_requests: [] };
      return act('workflow_run', {
        payload: { workflow_run: { id, name: 'perfbot', event: 'pull_request', conclusion: 'success', ...head } },
      });
    }
    const honest = await complete(readFileSync(run.artifacts['perfbot-measurement-1']));
    expect(honest.jobs, honest.log).toEqual(['report success']);
    expect(repliesIn(pull)).toMatchObject([
      { body: expect.stringMatching(/`size`.*could have altered.*runs\/101\/artifacts\/\d+/s) },
    ]);

    const real = unzip(run.artifacts['perfbot-measurement-1'], 'measurement.json');
    const forged = await complete(
      await zipOf({ ...JSON.parse(real.replaceAll(pull.headSha, other.headSha)), pull: other.number }),
    );
    expect(forged.jobs).toEqual(['report failure']);
    expect(forged.log).toContain("It is not of the pull request's commits.");
    expect(writes).toEqual([`/repos/acme/widgets/issues/${pull.number}/comments`]);
  });

  test("a maintainer's snippet gets a result for each target, and a stranger's gets a refusal", async () => {
    const { repo, act, repliesIn } = await workflowScene(packed, library());
    await repo.commit({ as: 'maintainer', branch: 'topic', files: library({ rounds: 4 }) });
    const pull = await repo.openPull({ as: 'maintainer', head: 'topic' });

    const refused = await pull.comment({ as: 'stranger', body: command('-x64') });
    expect((await act('issue_comment')).jobs).toEqual(['plan success']);
    expect(pull.reactions(refused.id)).toMatchObject([{ content: 'confused' }]);
    expect(repliesIn(pull)).toMatchObject([{ body: expect.stringContaining("you can't give me commands") }]);

    const asked = await pull.comment({
      as: 'maintainer',
      body: command('-x64 -arm -genoa', `console.log('\\n::error::obeyed');\n${WORK}`),
    });
    // In containers, as on GitHub's runners.
    const run = await act('issue_comment', { variables: IN_CONTAINERS });
    expect(run.jobs, run.log).toEqual(['plan success', 'measure success', 'measure success', 'report success']);
    expect(pull.reactions(asked.id)).toMatchObject([{ content: 'eyes' }]);
    expect(
      repliesIn(pull)
        .slice(1)
        .map(({ body }) => body),
    ).toEqual([
      expect.stringMatching(/measures `PR`.*on `x64`, `arm64`.*No runner here serves `-genoa`/s),
      expect.stringMatching(/^###.*slower.*`x64`.*cc @maintainer/s),
      expect.stringMatching(/^###.*slower.*`arm64`/s),
    ]);
    expect(run.log).toMatch(/::stop-commands::.*::error::obeyed/s);
    expect(JSON.parse(unzip(run.artifacts['perfbot-1'], 'machine.json')).sandbox).toBe(
      hasEngine ? 'docker' : 'process',
    );
    expect(unzip(run.artifacts['perfbot-1'], 'snippet.js')).toContain("bench('work'");
  });

  test('the packed Action has the files that are read and not imported', () => {
    const assets = execFileSync('git', ['ls-files', 'packages/*/assets/*'], { encoding: 'utf8' }).trim().split('\n');
    expect(assets.filter((path) => !existsSync(join(packed(), path)))).toEqual([]);
  });

  test('one step alone finds the benchmarks, writes the summary and fails the job', async () => {
    const alone = (workflow) => `on: pull_request
jobs:
  measure:
    runs-on: ubuntu-latest
    steps: [{ uses: '${/uses: (\S+)/.exec(workflow)[1]}', with: { fail-on: worse } }]`;
    const benchmark =
      "import { bench } from 'vitest';\nimport { work } from './index.js';\nbench('work', () => work());";
    const { repo, act } = await workflowScene(packed, { ...library(), 'work.bench.js': benchmark }, alone);
    await repo.commit({ as: 'maintainer', branch: 'topic', files: library({ rounds: 4 }) });
    await repo.openPull({ as: 'maintainer', head: 'topic' });
    const run = await act('pull_request', { permissions: READS });
    expect(run.jobs, run.log).toEqual(['measure failure']);
    expect(run.summaryOf('measure'), run.log).toMatch(/work\.bench\.js.*slower/);
  });

  test('a regression on main is confirmed, bisected and filed as one issue', async () => {
    const config = { history: { issues: { labels: ['performance'] } } };
    const { repo, hooks, act } = await workflowScene(packed, withSuites({ size: {} }, config));
    const commits = [];
    for (const [index, files] of [{}, GROWN, {}, {}].entries())
      commits.push(
        await repo.commit({
          as: 'maintainer',
          branch: 'next',
          message: `Step ${index}`,
          files: { ...files, [`${index}.txt`]: '' },
        }),
      );
    await repo.push({ as: 'maintainer', branch: 'main', to: 'next' });
    expect(hooks.at(-1).payload.commits).toHaveLength(4);

    const run = await act('push');
    expect(run.jobs, run.log).toEqual(ALL_PASS);
    expect(repo.threads()).toMatchObject([
      { title: `[Perf] 1 regression on main at ${commits[3].slice(0, 7)}`, labels: ['performance'] },
    ]);
    expect(repo.threads()[0].body).toMatch(
      new RegExp(`Caused by .*${commits[1]}.*Step 1.*--base ${commits[0]} --head ${commits[1]}`, 's'),
    );
  });
});
