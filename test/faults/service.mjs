import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { inProject } from '../benchmarks/repository.mjs';

export const perfbot = (...args) => [process.execPath, inProject('apps/cli/bin/perfbot.js'), ...args];

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real process that can be killed and started again. `ready` is what it prints when it is. */
export class Service {
  output = '';
  /** It has ended when nobody had told it to. */
  hasCrashed = false;
  #child;
  #exited;

  constructor([program, ...args], env, ready) {
    Object.assign(this, {
      program,
      args,
      env: { PATH: process.env.PATH, PERFBOT_SETTINGS: '/dev/null', ...env },
      ready,
    });
  }

  get pid() {
    return this.#child.pid;
  }

  async start() {
    const child = spawn(this.program, this.args, { env: this.env });
    this.#child = child;
    this.#exited = once(child, 'exit').then(([status]) => {
      this.hasCrashed ||= !child.killed;
      return status;
    });
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          this.output = (this.output + text).slice(-200_000);
          if (this.ready.test(text)) resolve();
        });
      }
      this.#exited.then(() => reject(new Error(`${this.args.join(' ')} did not start:\n${this.output.slice(-2000)}`)));
    });
    return this;
  }

  stop(signal = 'SIGKILL') {
    this.#child?.kill(signal);
    return this.#exited;
  }

  /** Resolves with its status once it has ended by itself, which is then no crash. */
  async expectEnd(cause) {
    const { hasCrashed } = this;
    const [status] = await Promise.all([this.#exited, cause()]);
    this.hasCrashed = hasCrashed;
    return status;
  }

  async restart() {
    await this.stop();
    await this.start();
  }
}

export function redisAt(port, ...options) {
  return new Service(
    ['redis-server', '--bind', '127.0.0.1', '--port', `${port}`, '--save', '', ...options],
    {},
    /ready to accept/i,
  );
}
