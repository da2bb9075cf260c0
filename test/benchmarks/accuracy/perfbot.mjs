import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { perfbotRun, temporaryFolder } from '../repository.mjs';

/** `perfbot run` in containers. Each time row gets the seconds from its first launch to its verdict. */
export function measureInContainers({ socket, image }, dir, args, env = {}) {
  const out = temporaryFolder();
  const run = perfbotRun(dir, [...args, '--sandbox', 'docker', '--out', out], {
    DOCKER_HOST: `unix://${socket}`,
    PERFBOT_NODE_IMAGE: image,
    PERFBOT_DOTNET_IMAGE: image,
    PERFBOT_BUILD_NETWORK: 'none',
    ...env,
  });
  const log = readFileSync(join(out, 'log.txt'), 'utf8').split('\n');
  const secondsAt = (words) => Number.parseFloat(log.find((line) => line.includes(`  ${words}`)));
  const rows = run.rows.filter(({ metric }) => metric === 'time');
  const ends = [secondsAt('Measuring'), ...rows.map(({ name }) => secondsAt(`${name}: time `))];
  return { ...run, rows: rows.map((row, index) => ({ ...row, seconds: ends[index + 1] - ends[index] })) };
}
