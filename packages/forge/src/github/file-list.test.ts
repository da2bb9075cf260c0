import { expect, test } from 'vitest';
import { differingPaths, listFiles } from './file-list.js';

const file = (path, sha = 'a', mode = '100644') => ({ path, mode, type: 'blob', sha });
const whole = (...tree) => listFiles(async () => ({ tree, truncated: false }), 'commit');

test('a file differs by its content, its mode, or being there', async () => {
  const before = await whole(file('same'), file('edited'), file('script'), file('gone'));
  const after = await whole(file('same'), file('edited', 'b'), file('script', 'a', '100755'), file('new'));
  expect(await differingPaths(before, after)).toEqual(['edited', 'script', 'gone', 'new']);
});

test('a repository that is too large to list keeps what was seen, and tells of no difference', async () => {
  let requests = 0;
  const endless = await listFiles(async (_id, isRecursive) => {
    requests += 1;
    return { tree: [file('a'), { path: 'deeper', mode: '040000', type: 'tree', sha: 't' }], truncated: isRecursive };
  }, 'commit');
  expect([requests, endless.isComplete, endless.entries.has('deeper/deeper/a')]).toEqual([40, false, true]);
  expect(await differingPaths(endless, endless)).toBeNull();
});
