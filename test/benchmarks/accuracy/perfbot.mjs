import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { perfbotRun, temporaryFolder } from '../repository.mjs';

export function measureInContainers({ socket, image }, dir, args, env = {}) {
  return measure(dir, [...args, '--sandbox', 'docker'], {
    DOCKER_HOST: `unix://${socket}`,
    PERFBOT_NODE_IMAGE: image,
    PERFBOT_DOTNET_IMAGE: image,
    PERFBOT_BUILD_NETWORK: 'none',
    ...env,
  });
}

export const measureInProcesses = (_, dir, args, env = {}) => measure(dir, [...args, '--sandbox', 'process'], env);

/** Each time row gets the seconds from its first launch to its verdict. */
function measure(dir, args, env) {
  const out = temporaryFolder();
  const run = perfbotRun(dir, [...args, '--out', out], env);
  const log = readFileSync(join(out, 'log.txt'), 'utf8').split('\n');
  const secondsOf = (name) => Number(/in (\S+) s$/.exec(log.find((line) => line.includes(`  ${name}: time `)))[1]);
  const rows = run.rows.filter(({ metric }) => metric === 'time');
  return { ...run, rows: rows.map((row) => ({ ...row, seconds: secondsOf(row.name) })) };
}
