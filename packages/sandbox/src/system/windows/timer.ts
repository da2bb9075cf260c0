// Times commands on Windows. It speaks the protocol of `timer.pl`, less the turns, which it never takes.
import { appendFileSync, openSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { toNamespacedPath } from 'node:path';
import { type CommandLine, commandLineOf } from './command-line.js';
import { JobObject } from './job-object.js';
import * as kernel32 from './kernel32.js';

const [GENERIC_READ, GENERIC_WRITE, SHARE_ALL, OPEN_ALWAYS] = [0x80000000, 0x40000000, 7, 4];
const [CREATE_SUSPENDED, CREATE_UNICODE_ENVIRONMENT, USE_STD_HANDLES] = [0x4, 0x400, 0x100];
const STARTUP = { bytes: 104, flags: 60, handles: 80 };
const INFINITE = 0xffffffff;
const CANT_START = 127;
/** A process counts as running for a moment after it has given its status. */
const LINGERING_MS = 50;

const channel = openSync(process.env.PERFBOT_CHANNEL ?? '', 'r+');
/** Those of commands that have left a process running. */
let leftovers: JobObject[] = [];
let renamed = 0;

function receive(): string | null {
  const buffer = Buffer.alloc(1 << 16);
  let line = '';
  while (!line.endsWith('\n')) {
    const length = readSync(channel, buffer);
    if (length === 0) return null;
    line += buffer.toString('latin1', 0, length);
  }
  return line.trim();
}

/** What an earlier command has left running may still write to the old file, whose name it would keep in use. */
function remove(path: string): void {
  const aside = `${path}-${process.pid}-${renamed++}`;
  try {
    renameSync(path, aside);
    rmSync(aside);
  } catch {
    // There is none yet.
  }
}

function openForChild(path: string, access: number): kernel32.Handle {
  const inherited = Buffer.alloc(24);
  inherited.writeUInt32LE(inherited.length, 0);
  inherited.writeUInt32LE(1, 16);
  return kernel32.CreateFileW(path, access, SHARE_ALL, inherited, OPEN_ALWAYS, 0, 0);
}

const wide = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');

/** It starts suspended, so that all that it starts is in the job. Gives its status and its nanoseconds. */
function run({ file, words, env }: CommandLine, handles: kernel32.Handle[], job: JobObject): [number, bigint] {
  const [startup, started, status] = [Buffer.alloc(STARTUP.bytes), Buffer.alloc(24), Buffer.alloc(4)];
  startup.writeUInt32LE(STARTUP.bytes, 0);
  startup.writeUInt32LE(USE_STD_HANDLES, STARTUP.flags);
  for (const [index, handle] of handles.entries()) startup.writeBigInt64LE(BigInt(handle), STARTUP.handles + 8 * index);
  const names = Object.keys(env).sort((a, b) => (a.toUpperCase() < b.toUpperCase() ? -1 : 1));
  const [line, block] = [wide(words.join(' ')), wide(names.map((name) => `${name}=${env[name]}\0`).join(''))];
  const flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT;

  const start = process.hrtime.bigint();
  kernel32.CreateProcessW(file, line, null, null, 1, flags, block, null, startup, started);
  const [child, thread] = [0, 8].map((offset) => Number(started.readBigInt64LE(offset)));
  job.add(started.readUInt32LE(16));
  kernel32.ResumeThread(thread);
  kernel32.WaitForSingleObject(child, INFINITE);
  const wall = process.hrtime.bigint() - start;

  kernel32.GetExitCodeProcess(child, status);
  for (const handle of [child, thread]) kernel32.CloseHandle(handle);
  return [status.readUInt32LE(), wall];
}

async function time(request: string): Promise<string> {
  const wordsOf = (letter: string): string[] =>
    request
      .split(' ')
      .filter((word) => word.startsWith(letter))
      .map((word) => Buffer.from(word.slice(1), 'hex').toString());
  const [[output = ''], [errors = '']] = [wordsOf('O'), wordsOf('E')];
  const own = Object.fromEntries(wordsOf('V').map((entry) => entry.split(/=(.*)/s)));
  const paths = [...new Set([output, errors])];
  for (const path of paths) remove(path);
  const input = openForChild('NUL', GENERIC_READ);
  const files = paths.map((path) => openForChild(toNamespacedPath(path), GENERIC_WRITE));

  const job = new JobObject();
  let [status, wall] = [CANT_START, 0n];
  try {
    const line = commandLineOf(wordsOf('A'), { ...process.env, PERFBOT_CHANNEL: undefined, ...own }, process.cwd());
    [status, wall] = run(line, [input, ...files, ...files].slice(0, 3), job);
  } catch (error) {
    appendFileSync(errors, `${(error as Error).message}\n`);
  }
  for (const handle of [input, ...files]) kernel32.CloseHandle(handle);
  const { cpuNs, peakBytes, pageFaults } = job.usage();

  const running: JobObject[] = [];
  for (const one of [...leftovers, job]) {
    if (await one.isEmptyWithin(one === job ? LINGERING_MS : 0)) await one.end();
    else running.push(one);
  }
  leftovers = running;
  return [status, wall, cpuNs, peakBytes, pageFaults, 0, 0, Number(leftovers.length > 0), 0, 0].join(' ');
}

async function endLeftovers(): Promise<string> {
  await Promise.all(leftovers.splice(0).map((job) => job.end()));
  return '0';
}

for (let request = receive(); request !== null; request = receive())
  writeSync(channel, `${await (request === '' ? endLeftovers() : time(request))}\n`);
