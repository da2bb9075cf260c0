import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type Docker from 'dockerode';
import { CONTAINER_FOLDERS, DockerSandbox } from './docker-sandbox.js';
import { connect, tolerate, watchEngine } from './engine.js';
import { NO_CONTROLLERS, readTraits } from './engine-traits.js';
import { ensureImage } from './images.js';
import { podmanUlimits } from './podman.js';
import type { SandboxBackend, SandboxSpec } from './sandbox.js';
import type { HostEnvironment } from './system/host-environment.js';

const OWNER_LABEL = 'perfbot.owner';
const ROOT = '0:0';
const NOBODY = '65534:65534';
/** No job takes longer. */
const WEEK_SECONDS = 7 * 86_400;

export interface DockerOptions {
  /** Where to find the registries' logins. */
  env: HostEnvironment;
  /** One that the engine knows, such as gVisor's `runsc`. */
  runtime?: string | undefined;
  /** For the user's own code: an engine that can't limit memory and processes will do. */
  mayLackLimits?: boolean | undefined;
}

/** Containers on a local Docker or Podman. `owner` labels them, so that `reap` touches nobody else's. */
export async function createDockerBackend(
  socket: string,
  owner: string,
  options: DockerOptions,
): Promise<SandboxBackend> {
  const { env, runtime, mayLackLimits } = options;
  const docker = await connect(socket);
  const traits = await readTraits(docker);
  if (traits.lackOfLimits && !mayLackLimits) throw new Error(traits.lackOfLimits);
  const isRoot = process.getuid?.() === 0;
  // Any other worker can't hand files over, so its containers run under its own id, which a rootless engine calls 0.
  const ownId = traits.isRootless ? ROOT : `${process.getuid?.()}:${process.getgid?.()}`;
  const user = isRoot ? NOBODY : ownId;
  const ulimits = traits.isPodman ? await podmanUlimits() : [];
  return {
    kind: 'docker',
    prepare: (image, log, signal) => ensureImage(docker, image, { env, log, signal }),
    async removeImage(image) {
      const remove = docker.getImage(image).remove().catch(tolerate(404));
      return (await remove.then(() => true, tolerate(409))) ?? false;
    },
    watch: () => watchEngine(docker, socket),
    async grant(folder) {
      if (isRoot) await promisify(execFile)('chown', ['-hR', user, folder]);
    },
    async open(spec) {
      const container = await docker.createContainer({
        ...containerOptions(spec, user, ulimits, runtime),
        Labels: { [OWNER_LABEL]: owner },
      });
      // The engine drops a limit that the kernel lacks, and carries on.
      const { HostConfig: applied } = await container.inspect();
      if (!mayLackLimits && !(applied.Memory && applied.PidsLimit)) {
        await container.remove({ force: true, v: true });
        throw new Error(NO_CONTROLLERS);
      }
      return new DockerSandbox(container, traits);
    },
    async reap() {
      const all = await docker.listContainers({ all: true, filters: { label: [OWNER_LABEL] } });
      // An owner that never came back has left its own, stopped.
      const left = all.filter(
        ({ Labels, Created }) => Labels[OWNER_LABEL] === owner || Date.now() / 1000 - Created > WEEK_SECONDS,
      );
      await Promise.all(
        left.map(({ Id }) => docker.getContainer(Id).remove({ force: true, v: true }).catch(tolerate(404, 409))),
      );
    },
  };
}

function containerOptions(
  spec: SandboxSpec,
  user: string,
  ulimits: Docker.Ulimit[],
  runtime?: string,
): Docker.ContainerCreateOptions {
  const mount = (name: keyof SandboxSpec['folders']): Docker.MountSettings => ({
    Type: 'bind',
    Source: spec.folders[name],
    Target: CONTAINER_FOLDERS[name],
    ReadOnly: name === 'tools' || name === 'data',
  });
  return {
    Image: spec.image,
    User: user,
    // It lives for as long as its owner holds its input open, and so stops when that dies.
    Entrypoint: ['sh', '-c', 'read -r _'],
    Cmd: ['perfbot'],
    OpenStdin: true,
    StdinOnce: true,
    WorkingDir: CONTAINER_FOLDERS.work,
    Hostname: 'perfbot',
    // As root, tar would fail at giving files their owners, which takes a capability.
    Env: [`HOME=${CONTAINER_FOLDERS.scratch}`, ...(user === ROOT ? ['TAR_OPTIONS=--no-same-owner'] : [])],
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      Mounts: [mount('work'), mount('scratch'), mount('tools'), mount('data')],
      NetworkMode: spec.network,
      Runtime: runtime,
      Memory: spec.memoryBytes,
      MemorySwap: spec.memoryBytes,
      PidsLimit: spec.processes,
      Init: true,
      ReadonlyRootfs: true,
      CapDrop: ['ALL'],
      CapAdd: spec.capability ? [spec.capability] : [],
      SecurityOpt: ['no-new-privileges'],
      Ulimits: [{ Name: 'core', Soft: 0, Hard: 0 }, ...ulimits],
      LogConfig: { Type: 'none', Config: {} },
    },
  };
}
