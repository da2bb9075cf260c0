import { randomUUID } from 'node:crypto';
import Docker from 'dockerode';
import { expect, onTestFinished } from 'vitest';
import { engine } from './services.js';

const connect = () => new Docker({ socketPath: engine.socket });

/** Running or not. Other tests share the engine, so a conversation's containers are known by the folders they mount. */
export async function containersUnder(dir: string): Promise<string[]> {
  const containers = await connect().listContainers({ all: true });
  return containers.filter(({ Mounts }) => Mounts.some(({ Source }) => Source.startsWith(dir))).map(({ Id }) => Id);
}

/** The test image under another system's name, until the test ends. */
export async function imageCalled(system: string): Promise<string> {
  const docker = connect();
  const Cmd = ['sh', '-c', 'rm /etc/os-release && echo "PRETTY_NAME=$0" > /etc/os-release', system];
  const container = await docker.createContainer({ Image: engine.image, Cmd, HostConfig: { NetworkMode: 'none' } });
  await container.start();
  await container.wait();
  const repo = `perfbot-test-${randomUUID()}`;
  await container.commit({ repo });
  await container.remove();
  onTestFinished(async () => {
    await docker
      .getImage(repo)
      .remove({ force: true })
      .catch((error) => expect(error.statusCode).toBe(404));
  });
  return repo;
}
