import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** A program's channel. Windows hands a child only three streams in a way that all runtimes know, so it is a named pipe. */
export interface Channel {
  /** For the program to open, once. */
  path: string;
  send(text: string): void;
  /** After the program has ended. Resolves once all that it wrote has been passed on. */
  close(): Promise<void>;
}

export async function openChannel(onBytes: (bytes: Buffer) => void): Promise<Channel> {
  const path = `\\\\.\\pipe\\perfbot-${randomUUID()}`;
  const server = createServer();
  await once(server.listen(path), 'listening');
  let program: Socket | undefined;
  const unsent: string[] = [];
  const drained = new Promise<void>((resolve) => {
    server.on('connection', (socket) => {
      // A program that has died is reported through its exit, not through the broken pipe.
      socket.on('error', () => {});
      if (program) return void socket.destroy();
      program = socket.on('data', onBytes).once('close', resolve);
      for (const text of unsent) socket.write(text);
    });
  });
  return {
    path,
    send: (text) => void (program ? program.write(text) : unsent.push(text)),
    async close() {
      // News of its connection may still be on the way. One of our own comes after that, and else takes its place.
      const own = program ? undefined : connect(path);
      own?.on('error', () => {}).once('connect', () => own.destroy());
      await drained;
      server.close();
    },
  };
}
