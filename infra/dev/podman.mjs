// A private Podman that serves Docker's API, with a few of this machine's programs as its one image.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRoot, capture, run, succeeds } from './shell.mjs';

const NOBODY = 65534;
const IMAGE = 'localhost/few-programs';
const PROGRAMS = ['sh', 'env', 'grep', 'perl', 'rm', 'tar', 'touch'].map((name) => `/usr/bin/${name}`);

/** With their libraries. A whole system takes seconds to import, and a rootless Podman copies it for each container. */
function packPrograms(tar) {
  const libraries = capture(['ldd', ...PROGRAMS]).match(/\/\S+(?= \(0x)/g);
  const paths = [...new Set([...PROGRAMS, ...libraries])].map((path) => path.slice(1));
  run(['tar', '--dereference', '-cf', tar, '-C', '/', ...paths]);
}

/** A rootless one runs as this user, or as `nobody` for root. `uid` is the one that it runs as. */
export async function startPodman({ isRootless }) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-podman-'));
  const socket = join(dir, 'podman.sock');
  const uid = isRootless ? process.getuid() || NOBODY : 0;
  const isNobody = uid === NOBODY;
  if (isNobody) chownSync(dir, NOBODY, NOBODY);
  // crun refuses a machine that mounts both versions of cgroups.
  writeFileSync(join(dir, 'conf'), '[engine]\nruntime="runc"\ncgroup_manager="cgroupfs"\nevents_logger="file"\n');
  const podman = [
    ...(isRootless ? [] : asRoot([])),
    ...(isNobody ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] : []),
    ...['env', '-i', 'PATH=/usr/sbin:/usr/bin:/sbin:/bin', `HOME=${dir}`, `XDG_RUNTIME_DIR=${dir}`],
    ...[`CONTAINERS_CONF=${dir}/conf`, 'podman', `--root=${dir}/data`, `--runroot=${dir}/run`, `--tmpdir=${dir}/tmp`],
    // The user may have no subordinate ids to give the image's files to.
    ...(isRootless ? ['--storage-driver=vfs', '--storage-opt=vfs.ignore_chown_errors=true'] : []),
  ];
  const tar = join(dir, 'image.tar');
  packPrograms(tar);
  run([...podman, 'import', '--quiet', '--change=ENV PATH=/usr/bin', tar, IMAGE], { cwd: dir, stdio: 'ignore' });

  const [program, ...args] = [...podman, 'system', 'service', '--time=300', `unix://${socket}`];
  const service = spawn(program, args, { cwd: dir, stdio: 'ignore' });
  const exited = once(service, 'exit');
  while (!existsSync(socket) && service.exitCode === null) await sleep(50);
  run(asRoot(['chown', String(process.getuid()), socket]));

  async function stop() {
    service.kill();
    await exited;
    // Ends the process that holds a rootless Podman's namespaces.
    if (isRootless) run([...podman, 'system', 'migrate'], { cwd: dir, stdio: 'ignore' });
    succeeds(asRoot(['umount', join(dir, 'data/overlay')]));
    run(asRoot(['rm', '-rf', dir]));
  }
  return { socket, image: IMAGE, uid, stop };
}
