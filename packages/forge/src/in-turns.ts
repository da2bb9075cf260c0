// A repository may have millions of files, and the server must go on answering while it goes through them.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { JSONParser } from '@streamparser/json';

const ITEMS_PER_TURN = 2000;
const BYTES_PER_TURN = 64 * 1024;

export async function forEachInTurns<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
  }
}

export async function readJsonInTurns(body: AsyncIterable<Uint8Array>): Promise<unknown> {
  let json: unknown;
  const parser = new JSONParser({ paths: ['$'] });
  parser.onValue = ({ value }) => {
    json = value;
  };
  for await (const chunk of body) {
    for (let start = 0; start < chunk.length; start += BYTES_PER_TURN) {
      parser.write(chunk.subarray(start, start + BYTES_PER_TURN));
      await nextTurn();
    }
  }
  return json;
}
