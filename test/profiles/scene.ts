import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Docker from 'dockerode';
import { expect, onTestFinished } from 'vitest';
import { scratch } from '../pipeline/scene.js';
import { engine, findProgram } from '../support/services.js';

export const perfPath = findProgram('perf');

/** The test image with this machine's perf, until the test ends. */
export async function imageWithPerf() {
  const folder = scratch();
  const libraries = execFileSync('ldd', [perfPath], { encoding: 'utf8' }).match(/(?<==> )\/\S+/g);
  for (const path of [perfPath, ...libraries]) copyFileSync(path, join(folder, basename(path)));
  const docker = new Docker({ socketPath: engine.socket });
  const container = await docker.createContainer({
    Image: engine.image,
    Cmd: ['sh', '-c', 'cp /given/perf /usr/bin; cp -n /given/lib* /usr/lib/$(uname -m)-linux-gnu'],
    HostConfig: { NetworkMode: 'none', Binds: [`${folder}:/given:ro`] },
  });
  await container.start();
  await container.wait();
  const repo = `perfbot-test-${randomUUID()}`;
  await container.commit({ repo });
  await container.remove();
  onTestFinished(async () => {
    await docker.getImage(repo).remove({ force: true });
  });
  return repo;
}

export const countersOf = (profile) => Object.fromEntries(profile.counters.map((one) => [one.name, one]));

/** The planted function leads the table, holds most of the change, and alone has a colour of note in the graph. */
export function expectPlanted(profile, files, name, row) {
  expect(profile.functions[0], JSON.stringify(profile)).toMatchObject({ name });
  expect(profile.functions[0].difference).toBeGreaterThan(0.6 * row.difference);
  expect(profile.functions[0].difference).toBeLessThan(1.4 * row.difference);
  const { frames, changed } = JSON.parse(/type="application\/json">(.*)</.exec(files[profile.graphs.differential])[1]);
  expect(frames[changed[0]].name).toBe(name);
  const [mean] = JSON.parse(files[profile.raw.head]).profiles;
  expect(mean.endValue / row.head).toBeCloseTo(1, 3);
}

export const namesIn = (files, path) => JSON.parse(files[path]).shared.frames.map(({ name }) => name);
