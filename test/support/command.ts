import { delimiter, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from '../pipeline/scene.js';
import { testPipelineSettings } from './services.js';

/** The built command. */
export const BIN = fileURLToPath(new URL('../../node_modules/.bin/perfbot', import.meta.url));

/** A cache of the test's own, and a socket at which no engine answers. */
export function commandEnvironment(extra = {}) {
  const dir = scratch();
  const PATH = [dirname(BIN), process.env.PATH].join(delimiter);
  const PERFBOT_CORES = testPipelineSettings(dir, 'process').cores?.join();
  return {
    ...process.env,
    PATH,
    PERFBOT_SETTINGS: '/dev/null',
    PERFBOT_CORES,
    PERFBOT_CACHE_DIR: dir,
    DOCKER_HOST: `unix://${dir}/none.sock`,
    ...extra,
  };
}
