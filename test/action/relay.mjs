import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

export async function relay(from, to) {
  const server = createServer((near) => pipeline(near, connect(to), near, () => {})).listen(from);
  await once(server, 'listening');
  return server;
}
