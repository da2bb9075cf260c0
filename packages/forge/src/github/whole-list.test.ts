import { expect, test } from 'vitest';
import { readWholeList } from './whole-list.js';

/** `change` is called after each page. */
async function idsRead(ids: number[], change: (requests: number) => void) {
  let requests = 0;
  const readPage = async ({ page = 1 }) => {
    const value = ids.slice(2 * page - 2, 2 * page).map((id) => ({ id }));
    const next = ids.length > 2 * page ? { page: page + 1 } : null;
    change(++requests);
    return { value, next, readAt: 0 };
  };
  return (await readWholeList(readPage, { size: 2 })).map(({ id }) => id).sort();
}

test('an item that slips to a page that has been read is found', async () => {
  const ids = [1, 2, 3, 4, 5];
  expect(await idsRead(ids, (requests) => requests === 1 && ids.shift())).toEqual([1, 2, 3, 4, 5]);
});

test('so is one that moves to the top', async () => {
  const ids = [1, 2, 3, 4, 5];
  expect(await idsRead(ids, (requests) => requests === 1 && ids.unshift(ids.pop()))).toEqual([1, 2, 3, 4, 5]);
});

test('a list that never comes to rest is not taken for whole', async () => {
  const ids = [1, 2, 3];
  await expect(idsRead(ids, (requests) => ids.splice(0, 1, 10 + requests))).rejects.toThrow('changes faster');
});
