// Another release of Node than the machine's, for the tests of repositories that pin one.
import { fromConda } from './conda.mjs';

/** Its folder. */
export function installSecondNode() {
  const major = process.versions.node.startsWith('26.') ? 24 : 26;
  return fromConda(`node-${major}`, [`nodejs=${major}`]);
}
