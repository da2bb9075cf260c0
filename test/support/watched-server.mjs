// The built server in a process of its own. Each message is answered with its longest stall since the last, in ms.
import { readFileSync } from 'node:fs';
import { pino } from 'pino';
import { startServer } from '../../apps/server/dist/index.js';

/** Of the main thread alone, so that neither other threads nor a busy machine count. */
const cpuMs = () => Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e6;

const log = pino({ level: process.env.PERFBOT_TEST_LOG ?? 'silent' });
const server = await startServer({ ...JSON.parse(process.argv[2]), log });
let [last, longest] = [cpuMs(), 0];
setInterval(() => {
  const now = cpuMs();
  [last, longest] = [now, Math.max(longest, now - last)];
}, 1);
process.on('message', () => {
  process.send(longest);
  longest = 0;
});
process.on('disconnect', () => process.exit());
process.send(server.webhookUrl);
