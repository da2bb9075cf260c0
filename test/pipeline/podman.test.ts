import { chownSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { MachineFault } from '@perfbot/pipeline';
import { allowedCores, createDockerBackend } from '@perfbot/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { readWorkerMachine } from '../../apps/cli/src/settings/worker-settings.js';
import { startPodman } from '../../infra/dev/podman.mjs';
import { findProgram, hasEngine } from '../support/services.js';
import { pipelineIn } from './scene.js';

const hasPodman = hasEngine && Boolean(findProgram('podman') && findProgram('catatonit'));
const hasCgroupV1 = existsSync('/sys/fs/cgroup/memory');
let podman: Awaited<ReturnType<typeof startPodman>>;

function usePodman(options) {
  beforeAll(async () => {
    podman = await startPodman(options);
  });
  afterAll(() => podman.stop());
}

async function openBox(options = {}) {
  const sandbox = await createDockerBackend(podman.socket, 'test', { env: {}, ...options });
  const { id: image } = await sandbox.prepare(podman.image, () => {}, AbortSignal.timeout(60_000));
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-box-'));
  if (podman.uid !== 0) chownSync(dir, podman.uid, -1);
  await sandbox.grant(dir);
  const folders = { work: dir, scratch: dir, tools: dir, data: dir };
  const box = await sandbox.open({ image, folders, network: 'none', memoryBytes: 64 * 1024 ** 2, processes: 64 });
  onTestFinished(() => box.close().then(() => rmSync(dir, { recursive: true })));
  async function run(script) {
    let output = '';
    const onOutput = (bytes) => {
      output += bytes;
    };
    const child = await box.spawn(['sh', '-c', script], { env: {}, onOutput, onChannel: onOutput });
    return { ...(await child.exited), output: output.trim() };
  }
  return { box, dir, run };
}

describe.skipIf(!hasPodman)('Podman', () => {
  usePodman({ isRootless: false });

  test('holds a box to its memory, and to its core after that too', async () => {
    const { box, run } = await openBox();
    const core = (await allowedCores()).at(-1);
    const pinned = { status: 0, output: `Cpus_allowed_list:\t${core}` };
    expect(await box.pin([core])).toBe(true);
    expect(await run('touch x && grep Cpus_allowed_list /proc/self/status')).toMatchObject(pinned);
    expect(await run(`perl -e '$x = "x" x shift' 500000000`)).toMatchObject({ status: 137, outOfMemory: true });
    expect(await run('exit 3')).toMatchObject({ status: 3, outOfMemory: false });
    expect(await run('grep Cpus_allowed_list /proc/self/status')).toMatchObject(pinned);
  });
});

describe.skipIf(!hasPodman)('a rootless engine', () => {
  usePodman({ isRootless: true });

  test("lets a box write its user's files, and unpack those of others", async () => {
    // A worker runs as the engine's user.
    const getuid = vi.spyOn(process, 'getuid').mockReturnValue(podman.uid);
    onTestFinished(() => getuid.mockRestore());
    const { dir, run } = await openBox({ mayLackLimits: true });
    const script = 'touch x && tar --owner=7 -cf x.tar x && rm x && tar -xf x.tar && grep CapEff /proc/self/status';
    expect(await run(script)).toMatchObject({ status: 0, output: 'CapEff:\t0000000000000000' });
    expect(statSync(join(dir, 'x')).uid).toBe(podman.uid);
  });

  // Defined only where it can happen, since a skip fails CI.
  if (hasCgroupV1) {
    test("on cgroup v1 is refused for others' code, and claims no pinning", async () => {
      await expect(openBox()).rejects.toThrow('A rootless engine needs cgroup v2');
      const env = { DOCKER_HOST: `unix://${podman.socket}` };
      await expect(readWorkerMachine(env)).rejects.toThrow(InputError);
      await expect(pipelineIn('docker', { sandbox: { kind: 'docker', socket: podman.socket } })).rejects.toThrow(
        MachineFault,
      );
      expect(await (await openBox({ mayLackLimits: true })).box.pin([0])).toBe(false);
    });
  }
});
