import { expect, test } from 'vitest';
import { decodeEvents } from './events.js';
import { github } from './index.js';

const repository = {
  id: 1,
  owner: { login: 'acme' },
  name: 'widgets',
  html_url: 'https://github.example/acme/widgets',
  clone_url: 'https://github.example/acme/widgets.git',
  default_branch: 'main',
  private: false,
};
const issue = {
  id: 9,
  number: 3,
  user: { login: 'maintainer' },
  body: '@perfbot',
  html_url: `${repository.html_url}/issues/3`,
  created_at: '2026-01-01T00:00:05Z',
};
const opened = (rest) =>
  decodeEvents(github, 'issues', { action: 'opened', repository, installation: { id: 2 }, issue, ...rest });

test('a new issue is a posting', () => {
  expect(opened({})).toMatchObject([
    { key: 'issue-9', repository: { accountId: 2 }, writtenAt: Date.UTC(2026, 0, 1, 0, 0, 5) },
  ]);
});

test.each([
  ['was moved from another repository', { changes: { old_issue: issue } }],
  ['has no text', { issue: { ...issue, body: null } }],
  ['has lost its author', { issue: { ...issue, user: null } }],
])('an issue that %s is none', (_why, rest) => {
  expect(opened(rest)).toEqual([]);
});

test("a push is a branch's, and neither a tag nor a deletion", () => {
  const [none, one, two] = ['0', '1', '2'].map((digit) => digit.repeat(40));
  const pushed = (ref, before, after) =>
    decodeEvents(github, 'push', { repository, installation: { id: 2 }, ref, before, after });
  expect(pushed('refs/heads/release/1', none, one)).toMatchObject([{ branch: 'release/1', before: null, after: one }]);
  expect(pushed('refs/tags/main', one, two)).toEqual([]);
  expect(pushed('refs/heads/main', one, none)).toEqual([]);
});

test.each([-1, 1e14])("a repository numbered %d, which would be another forge's, is refused", (id) => {
  expect(() => opened({ repository: { ...repository, id } })).toThrow('out of range');
});
