import { cpus } from 'node:os';
import { allowedCores } from '@perfbot/sandbox';
import { startEngine } from '../../infra/dev/engine.mjs';
import { buildTestImage } from '../../infra/dev/test-image.mjs';

/** A private container engine and the test image, with the cores that a worker would measure on. */
export async function withMachine(work) {
  const engine = await startEngine();
  try {
    const allCores = await allowedCores();
    const cores = allCores.slice(-Math.max(1, Math.min(4, Math.floor(allCores.length / 2))));
    const machine = { socket: engine.socket, image: buildTestImage(engine.socket), cores, allCores };
    console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
    return await work(machine);
  } finally {
    await engine.stop();
  }
}
