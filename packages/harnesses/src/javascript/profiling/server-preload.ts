// Every Node process of a profiled server loads this file, alone. See `ServerSampler` for the files that it goes by.
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { setFlagsFromString } from 'node:v8';
import { threadId } from 'node:worker_threads';

const INTERVAL_MICROSECONDS = 500;
const POLL_MS = 20;

const folder = process.env.PERFBOT_PROFILE_FOLDER;
const own = `${folder}${process.pid}-${threadId}`;
let sampling: { session: Session; before: NodeJS.CpuUsage } | null = null;

function start(): void {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.setSamplingInterval', { interval: INTERVAL_MICROSECONDS });
  session.post('Profiler.start');
  sampling = { session, before: process.cpuUsage() };
  renameSync(`${own}.waiting`, `${own}.sampling`);
}

function stop({ session, before }: NonNullable<typeof sampling>): void {
  clearInterval(clock);
  const { user, system } = process.cpuUsage(before);
  session.post('Profiler.stop', (_, result) => {
    writeFileSync(`${own}.sampling`, JSON.stringify({ cpuNs: (user + system) * 1000, profile: result.profile }));
    renameSync(`${own}.sampling`, `${own}.v8`);
  });
}

// V8 books much of an inlined function's time to its caller, so only the smallest are still inlined.
setFlagsFromString('--max-inlined-bytecode-size=27');
writeFileSync(`${own}.waiting`, '');
process.on('exit', () => {
  for (const state of ['waiting', 'sampling']) rmSync(`${own}.${state}`, { force: true });
});
const clock = setInterval(() => {
  if (!existsSync(`${folder}${sampling ? 'stop' : 'start'}`)) return;
  if (sampling) stop(sampling);
  else start();
}, POLL_MS).unref();
