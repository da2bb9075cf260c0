// `unshare --net node isolated.mjs PORT SOCKET PROGRAM...`: runs a program that can reach only that port of its own
// loopback, which leads to the socket. As it starts, act would otherwise call out to the internet.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { relay } from './relay.mjs';

const [port, path, program, ...args] = process.argv.slice(2);
execFileSync('ip', ['link', 'set', 'lo', 'up']);
await relay({ host: '127.0.0.1', port: Number(port) }, { path });
const [status] = await once(spawn(program, args, { stdio: 'inherit' }), 'exit');
process.exit(status ?? 1);
