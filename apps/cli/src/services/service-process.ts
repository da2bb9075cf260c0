import { once } from 'node:events';
import { type Logger, pino } from 'pino';
import { z } from 'zod';
import { type Environment, readEnvironment } from '../settings/environment.js';
import { stopSignal } from '../stop-signal.js';

const schema = z.object({
  PERFBOT_LOG_LEVEL: z
    .enum(['info', 'warn', 'error', 'silent'], 'expected info, warn, error or silent')
    .default('info'),
});

/** One JSON object a line, on standard output. */
export function createServiceLog(env: Environment): Logger {
  return pino({ level: readEnvironment(schema, env).PERFBOT_LOG_LEVEL });
}

export interface Stop {
  /** At the first request to stop, which for a service is no failure. */
  asked: Promise<null>;
  /** At the second. A third ends the process at once. */
  insisted: Promise<null>;
}

export function listenForStop(): Stop {
  async function next(): Promise<null> {
    await once(stopSignal(), 'abort');
    process.exitCode = 0;
    return null;
  }
  const asked = next();
  return { asked, insisted: asked.then(next) };
}
