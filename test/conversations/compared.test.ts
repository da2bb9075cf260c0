import { expect, test } from 'vitest';
import { downloadReport, measuredCommits } from '../support/artifacts.js';
import { nextSecond, startConversation } from '../support/conversation.js';
import { command, library, QUICK, QUICK_RESULT, workModule } from '../support/sample-library.js';

const as = 'maintainer';

/** The commits that a status comment names, the base first. */
async function pinnedBy(talk, thread, words = '', ...notes) {
  await thread.comment({ as, body: command(words) });
  const { body } = (await talk.expectStatus(thread, ...notes)).current();
  const commits = [...body.matchAll(/\/commit\/([\da-f]{40})/g)].map(([, commit]) => commit);
  return [commits.pop(), ...commits];
}

async function commitNotes(repository, count, options = {}) {
  const commits = [];
  for (let index = 0; index < count; index++) {
    const name = `${options.branch ?? 'main'}-${index}-${await repository.resolve('main')}.txt`;
    commits.push(await repository.commit({ as, files: { [name]: 'note' }, message: `Add ${name}`, ...options }));
  }
  return commits;
}

test('an open pull request is compared with its merge base on its own base branch', async () => {
  const talk = await startConversation({ workers: [] });
  const [fork] = await commitNotes(talk.repository, 1, { branch: 'release/1.x' });
  const { pull } = await talk.openPull({ base: 'release/1.x' });
  await commitNotes(talk.repository, 1, { branch: 'release/1.x' });
  await commitNotes(talk.repository, 1);
  expect(await pinnedBy(talk, pull)).toEqual([fork, pull.headSha]);
  expect(await pinnedBy(talk, pull, '-self')).toEqual([fork, fork]);

  const { pull: other } = await talk.openPull();
  expect(await pinnedBy(talk, other, `-pr ${pull.number}`)).toEqual([fork, pull.headSha]);
});

test.each([
  ['merge', 3],
  ['squash', 3],
  ['squash', 1],
  ['rebase', 3],
  ['rebase', 1],
] as const)('a %s of %i commits is compared before and after', async (method, count) => {
  const talk = await startConversation({ workers: [] });
  const start = await talk.repository.resolve('main');
  const { pull, branch } = await talk.openPull();
  const first = pull.headSha;
  await commitNotes(talk.repository, count - 1, { branch });
  const [, before] = await commitNotes(talk.repository, 2);
  const after = await pull.merge({ as, method });
  await commitNotes(talk.repository, 1);
  await talk.repository.deleteBranch({ as, branch });

  expect(await pinnedBy(talk, pull)).toEqual([before, after]);
  expect(await pinnedBy(talk, pull, `-at ${first}`)).toEqual([start, first]);
});

test('lists, ranges and single commits are pinned as git would read them', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  const [a, b] = await commitNotes(talk.repository, 2);
  const merge = await pull.merge({ as });
  const [tip] = await commitNotes(talk.repository, 1);
  const issue = await talk.repository.openIssue({ as, title: 'What got slower?' });

  expect(await pinnedBy(talk, issue, `-commits ${b.slice(0, 8)},main,${a}`, 'is newer than')).toEqual([b, tip, a]);
  expect(await pinnedBy(talk, issue, `-commits ${a}...main`)).toEqual([a, b, merge, tip]);
  expect(await pinnedBy(talk, issue, `-commit ${merge} vs previous`)).toEqual([b, merge]);
  expect(await pinnedBy(talk, issue, '-commit HEAD~3 vs main^^2')).toEqual([a, pull.headSha]);
  expect(await pinnedBy(talk, issue, `-commit ${a} -self`)).toEqual([a, a]);
  expect(await pinnedBy(talk, pull, `-commit ${b}`)).toEqual([b]);
  expect(await pinnedBy(talk, issue, `-commits main,${b},${a}`, 'turned them round')).toEqual([a, b, tip]);
});

test('what names no commits to compare is refused', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  const issue = await talk.repository.openIssue({ as, title: 'What got slower?' });
  const onMain = await commitNotes(talk.repository, 16);
  const exchanges = [
    [issue, '-pr 99', '`-pr 99` is not a pull request'],
    [issue, `-pr ${issue.number}`, 'is not a pull request'],
    [issue, `-at ${pull.headSha}`, 'Add `-pr N`'],
    [issue, '-commits main,mian', '`mian` names no single commit'],
    [issue, '-commit main~17', '`main~17` names no single commit'],
    [issue, '-commit main~5000', 'the limit is 100'],
    [issue, `-commits main...${onMain[0]}`, '`main` is not an ancestor of'],
    [issue, '-commits main...main~2', 'A range starts at the older commit'],
    [issue, '-commits main~16...main', 'the limit is 16'],
    [issue, '-commits main,pull/1/head', 'could move after your comment'],
    [pull, `-at ${onMain[0]}`, 'is not a commit of pull request 1'],
    [pull, `-at ${await talk.repository.resolve('main~16')}`, 'is not a commit of pull request 1'],
  ];
  for (const [thread, words, reply] of exchanges) {
    await thread.comment({ as, body: command(words) });
    await talk.expectComment(thread, reply);
  }
  expect(await pinnedBy(talk, issue, '-commits main~15...main')).toEqual(onMain);
});

test('a range gives one table, and a commit alone has no ratio', async () => {
  const talk = await startConversation();
  const commits = [await talk.repository.resolve('main')];
  for (const rounds of [4, 16]) commits.push(await talk.repository.commit({ as, files: library({ rounds }) }));
  const issue = await talk.repository.openIssue({ as, title: 'Slower?', body: command('-commits main~2...main') });
  await talk.expectStatus(issue);
  const range = await talk.expectComment(issue, '`work`');
  expect(await measuredCommits(range)).toEqual(commits);
  expect(range.body.match(/^\| *:?-/gm)).toHaveLength(1);

  await issue.comment({ as, body: '@perfbot rerun -commit main' });
  const alone = await talk.expectRun(issue, 'alone');
  expect(alone.body).not.toMatch(/ratio/i);
  expect((await downloadReport(alone)).comparisons).toMatchObject([{ base: null, results: [{ ratio: null }] }]);
});

test("a fork's pull request is fetched even when the fork is gone", async () => {
  const talk = await startConversation();
  const fork = await talk.repository.fork({ as: 'contributor' });
  const { pull } = await talk.openPull({ as: 'contributor', fork });
  await fork.delete();
  await nextSecond();
  await pull.comment({ as, body: command('', QUICK) });
  const result = await talk.expectQuickRun(pull);
  expect(await measuredCommits(result)).toEqual([await talk.repository.resolve('main'), pull.headSha]);
  expect(result.body).not.toContain('moved on');
});

test('a forced push changes nothing of a run that is pinned, and its result says so', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull, branch } = await talk.openPull();
  const pinned = pull.headSha;
  await pull.comment({ as, body: command('', QUICK) });
  await talk.expectStatus(pull, pinned);
  await talk.repository.commit({ as, branch, from: 'main', force: true, files: { 'index.js': workModule(2) } });

  await talk.startWorker();
  const result = await talk.expectComment(pull, QUICK_RESULT, new RegExp(`moved on since.*${pull.headSha}`));
  expect((await measuredCommits(result))[1]).toBe(pinned);

  await pull.comment({ as, body: `@perfbot rerun -at ${pinned}` });
  expect((await measuredCommits(await talk.expectQuickRun(pull)))[1]).toBe(pinned);
});
