import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A loopback connection that can be listened in on, and cut. */
export async function startWire(toPort, onSent = () => {}) {
  const sockets = new Set();
  const server = createServer((near) => {
    if (wire.isCut) return near.destroy();
    const far = connect(toPort, '127.0.0.1');
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one);
      one.on('error', () => {}).on('close', () => sockets.delete(one) && other.destroy());
      one.pipe(other);
    }
    near.on('data', (bytes) => onSent(bytes.toString('latin1')));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const wire = {
    port: server.address().port,
    isCut: false,
    cut() {
      wire.isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    close() {
      wire.cut();
      server.close();
    },
  };
  return wire;
}
