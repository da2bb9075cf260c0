import { execFileSync } from 'node:child_process';

/** Runs a peer as a worker runs a benchmark: in the same image, with no network. Folders keep their paths. */
export function inContainer({ socket, image, cores }, { folders, env = {}, cwd = '/tmp' }, command) {
  const options = [
    ...['--rm', '--init', '--network=none', `--cpuset-cpus=${cores}`, `--workdir=${cwd}`],
    `--user=${process.getuid()}:${process.getgid()}`,
    ...folders.map((folder) => `--mount=type=bind,source=${folder},target=${folder}`),
    ...Object.entries({ HOME: '/tmp', ...env }).map(([name, value]) => `--env=${name}=${value}`),
  ];
  return execFileSync('docker', [`--host=unix://${socket}`, 'run', ...options, image, ...command], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}
