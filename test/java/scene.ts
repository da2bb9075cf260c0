// The built Java harness on a plain folder, with a Maven repository on the loopback address.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { StepError } from '@perfbot/contracts';
import { answerSchema } from '@perfbot/contracts/launch';
import { SandboxFiles } from '@perfbot/sandbox';
import { onTestFinished } from 'vitest';
import { javaHarness } from '../../packages/harnesses/src/java/harness.js';
import { language } from '../../packages/harnesses/src/java/language.js';
import { scratch, writeFiles } from '../pipeline/scene.js';

/** The folder of Gradle and of a Maven that has 3.9's HTTP client. `npm run verify` installs them. */
export const BUILD_TOOLS = process.env.PERFBOT_TEST_JAVA_TOOLS;

/** It serves the distribution's own repository, and only when asked as a proxy. It refuses every other address. */
export async function proxiedRepository() {
  const server = createServer(({ url }, response) => {
    const path = `/usr/share/maven-repo/${url.slice(proxy.href.length)}`;
    if (url.startsWith(proxy.href) && existsSync(path)) createReadStream(path).pipe(response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const proxy = new URL(`http://127.0.0.1:${server.address().port}`);
  const variables = await language.networkVariables({ proxy, mirror: proxy.href, caBundle: null });
  // A JVM would go around its proxy for a loopback address.
  const options = '-Dhttp.nonProxyHosts= -XX:TieredStopAtLevel=1 -XX:+UseSerialGC';
  return { ...variables, JAVA_TOOL_OPTIONS: `${variables.JAVA_TOOL_OPTIONS} ${options}` };
}

export function checkout(files, variables = {}) {
  const dir = realpathSync(scratch());
  const folders = { tools: join(dir, 'tools'), work: join(dir, 'work'), scratch: join(dir, 'tmp'), data: dir };
  for (const folder of [folders.tools, folders.work, folders.scratch]) mkdirSync(folder);
  for (const [name, path] of Object.entries(javaHarness.files())) symlinkSync(path, join(folders.tools, name));
  writeFiles(folders.work, files);
  const PATH = [process.env.PATH, ...(BUILD_TOOLS ? [BUILD_TOOLS] : [])].join(delimiter);

  function start({ command: [program, ...args], env }) {
    const options = { cwd: folders.work, env: { PATH, HOME: folders.scratch, ...variables, ...env } };
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'] });
    return { child, printed: Promise.all([text(child.stdout), text(child.stderr)]).then((both) => both.join('')) };
  }
  async function run(program) {
    const { child, printed } = start(program);
    const [answer, [status]] = await Promise.all([text(child.stdio[4]), once(child, 'exit')]);
    if (status !== 0) throw new StepError('It failed.', await printed);
    return answer;
  }
  async function write(name, content) {
    writeFileSync(join(folders.scratch, name), content);
    return join(folders.scratch, name);
  }
  /** Gives the next answer, after sending any request. */
  function launch(program) {
    const { child } = start(program);
    onTestFinished(() => void child.kill());
    const lines = createInterface(child.stdio[4])[Symbol.asyncIterator]();
    return async (request) => {
      if (request) child.stdio[3].write(`${JSON.stringify(request)}\n`);
      return answerSchema.parse(JSON.parse((await lines.next()).value));
    };
  }
  return { folders, files: new SandboxFiles(folders.work), run, runScript: run, write, launch };
}

export const taskFor = (paths, config = {}) => ({ request: { filters: [] }, config, paths, hasCommands: false });
