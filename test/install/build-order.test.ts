import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('a bundle is built again after a change in a package that it uses only through others', () => {
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const plan = execFileSync(process.execPath, ['infra/dev/build.mjs', '--dry=json'], { cwd, maxBuffer: 2 ** 26 });
  const { tasks } = JSON.parse(plan.toString());
  const needed = (id) => tasks.find(({ taskId }) => taskId === id).dependencies;
  for (const bundle of ['@perfbot/cli#build', '@perfbot/action#build']) {
    const all = new Set([bundle]);
    for (const id of all) for (const next of needed(id)) all.add(next);
    expect([...all]).toEqual(expect.arrayContaining(['@perfbot/timing#build', '@perfbot/profile#build']));
  }
});
