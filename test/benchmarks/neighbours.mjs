import { spawn } from 'node:child_process';

/** Computes and sweeps through memory for up to a second, then rests as long. It ends when its parent does. */
const NEIGHBOUR = `
  process.stdin.on('close', () => process.exit()).resume();
  const memory = new Float64Array(1 << 22);
  (function spell() {
    const end = performance.now() + 50 + 950 * Math.random();
    while (performance.now() < end) for (let at = 0; at < memory.length; at += 64) memory[at] += Math.sqrt(at);
    setTimeout(spell, 50 + 950 * Math.random());
  })();`;

/** With one busy neighbour on each core. */
export async function withNeighbours(cores, work) {
  const children = cores.map((core) =>
    spawn('taskset', ['--cpu-list', String(core), process.execPath, '-e', NEIGHBOUR], {
      stdio: ['pipe', 'ignore', 'inherit'],
    }),
  );
  try {
    return await work();
  } finally {
    for (const child of children) child.kill();
  }
}
