// Every route repeats one unit of work UNITS times. A unit is long enough that HTTP's own cost hardly dilutes a change.
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { UNITS } from './units.mjs';

const records = Array.from({ length: 120 }, (_, id) => ({ id, name: `record <${id}>`, tags: [id % 7, id % 11] }));
const block = Buffer.alloc(30_000, 'the quick brown fox');

const UNIT = {
  '/arithmetic': () => {
    let state = 1;
    for (let step = 0; step < 50_000; step++) state = (Math.imul(state, 1103515245) + 12345) | 0;
    return state;
  },
  '/json': () => JSON.parse(JSON.stringify(records)).length,
  '/template': () =>
    records.map(({ id, name, tags }) => `<li id="${id}">${name.replace(/[<>]/g, '_')} ${tags}</li>`).join('\n').length,
  '/digest': () => createHash('sha512').update(block).digest()[0],
};

createServer(({ url }, response) => {
  let last = 0;
  for (let unit = 0; unit < UNITS; unit++) last |= UNIT[url]();
  response.end(String(last));
}).listen(process.env.PORT, '127.0.0.1');
