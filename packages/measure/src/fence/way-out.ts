// How a build reaches packages: through the fence's proxy, or by a network of the operator's choice.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { Program, Workbench } from '@perfbot/harness';
import type { PipelineSettings } from '../settings.js';
import { Mirror } from './mirror.js';
import { SOCKET, startProxy } from './proxy.js';

export const FENCE_TOOLS = { 'relay.pl': fileURLToPath(new URL('../../fence/relay.pl', import.meta.url)) };

const PORT = 31280;
const PROXY = `http://127.0.0.1:${PORT}`;
const PROXY_VARIABLES = {
  ...Object.fromEntries(
    ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy', 'YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY'].map((name) => [
      name,
      PROXY,
    ]),
  ),
  NO_PROXY: 'localhost,127.0.0.1',
  no_proxy: 'localhost,127.0.0.1',
  NODE_USE_ENV_PROXY: '1',
  JAVA_TOOL_OPTIONS: ['http', 'https']
    .map((kind) => `-D${kind}.proxyHost=127.0.0.1 -D${kind}.proxyPort=${PORT}`)
    .join(' '),
};
/** Before every program, since a container starts afresh after one that fails. */
const RELAY = `if command -v perl >/dev/null; then perl "$1" ${PORT} "$2"
else echo "The build has no network: the image lacks perl, which carries its connections to the worker." >&2; fi
shift 2; exec "$@"`;

export interface WayOut {
  /** Its programs know the mirrors, the certificates and any proxy. */
  workbench: Workbench;
  /** How many the proxy has had. */
  requests(): number;
  close(): Promise<void>;
}

/** `fence` has the box's scratch folder, by its path on this machine. It is null for a box with a network. */
export async function openWayOut(
  settings: PipelineSettings,
  plain: Workbench,
  fence: { folder: string; log: (line: string) => void } | null,
): Promise<WayOut> {
  const ca = settings.caBundle ? await readFile(settings.caBundle, 'utf8') : undefined;
  const mirrors: Mirror[] = [];
  const addressOf = (name: string, address: string): string => {
    const { username, password } = new URL(address);
    if (!fence && (username || password))
      throw new Error('A mirror with credentials needs fenced builds in containers.');
    const mirror = new Mirror(name, address, ca);
    mirrors.push(mirror);
    return fence ? mirror.address : address;
  };

  const env: Record<string, string> = fence ? { ...PROXY_VARIABLES } : {};
  if (settings.npmRegistry) env.npm_config_registry = addressOf('npm', settings.npmRegistry);
  if (settings.nugetSource)
    env.RestoreConfigFile = await plain.write('mirror.config', nugetConfig(addressOf('nuget', settings.nugetSource)));
  if (fence) env.YARN_UNSAFE_HTTP_WHITELIST = '*.mirror.invalid';
  if (ca) {
    const bundle = await plain.write('ca-bundle.pem', ca);
    for (const name of ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'GIT_SSL_CAINFO']) env[name] = bundle;
  }

  const { tools, scratch } = plain.folders;
  const prefix = fence ? ['sh', '-c', RELAY, 'perfbot', `${tools}/relay.pl`, `${scratch}/${SOCKET}`] : [];
  const adapt = ({ command, env: own }: Program): Program => ({
    command: [...prefix, ...command],
    env: { ...env, ...own },
  });
  let requests = 0;
  const onRequest = (): void => void requests++;
  return {
    requests: () => requests,
    workbench: {
      ...plain,
      run: (program) => plain.run(adapt(program)),
      call: (subject, program) => plain.call(subject, adapt(program)),
    },
    close: fence ? await startProxy({ ...fence, hosts: settings.buildHosts, mirrors, onRequest }) : async () => {},
  };
}

/** A whole file, since a bare source would fail on plain HTTP, and on a repository that maps packages to sources. */
function nugetConfig(source: string): string {
  const address = source.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const mirror = `<add key="mirror" value="${address}" allowInsecureConnections="true" />`;
  return `<configuration><packageSources><clear />${mirror}</packageSources></configuration>\n`;
}
