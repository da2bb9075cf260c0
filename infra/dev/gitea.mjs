import { join } from 'node:path';
import { fromConda } from './conda.mjs';

/** Its program. Each test file that needs one starts its own, on loopback. */
export function installGitea() {
  return join(fromConda('gitea', ['gitea=1.25']), 'bin/gitea');
}
