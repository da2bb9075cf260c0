// A real arm64 image for an x64 machine. Each program is called through QEMU, so the kernel needs no setting for it.
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { capture, findProgram, run } from './shell.mjs';
import { arm64System, CACHE } from './test-image.mjs';

const IMAGE = 'perfbot-test-arm64';
const QEMU = '/emulated/qemu';
const PROGRAMS = { sh: '/bin/dash', env: '/usr/bin/env', cat: '/bin/cat', node: '/usr/bin/node' };

export function buildArm64Image(socket) {
  const qemu = findProgram('qemu-aarch64-static');
  if (!qemu || process.arch !== 'x64') throw new Error('it needs qemu-user-static, on an x64 machine');
  const system = arm64System();
  const dir = mkdtempSync(join(CACHE, 'arm64-'));
  try {
    mkdirSync(join(dir, 'emulated'));
    copyFileSync(realpathSync(qemu), join(dir, QEMU));
    for (const [name, path] of Object.entries(PROGRAMS))
      writeFileSync(join(dir, 'emulated', name), `#!${QEMU} /bin/dash\nexec ${QEMU} ${path} "$@"\n`, { mode: 0o755 });
    run(['tar', '-cf', 'wrappers.tar', 'emulated'], { cwd: dir });
    copyFileSync(system, join(dir, 'system.tar'));

    // Only a loaded image can name another architecture than the engine's.
    const layers = ['system.tar', 'wrappers.tar'];
    const digestOf = (file) =>
      `sha256:${createHash('sha256')
        .update(readFileSync(join(dir, file)))
        .digest('hex')}`;
    const rootfs = { type: 'layers', diff_ids: layers.map(digestOf) };
    const config = { architecture: 'arm64', os: 'linux', config: { Env: ['PATH=/emulated'] }, rootfs };
    writeFileSync(join(dir, 'config.json'), JSON.stringify(config));
    const manifest = [{ Config: 'config.json', RepoTags: [`${IMAGE}:latest`], Layers: layers }];
    writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
    run(['tar', '-cf', 'image.tar', 'manifest.json', 'config.json', ...layers], { cwd: dir });
    capture(['docker', `--host=unix://${socket}`, 'load', '--input', join(dir, 'image.tar')]);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
  return IMAGE;
}
