// How a build reaches packages: through the worker's proxy, or by a network of the operator's choice.

import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { LANGUAGES } from '@perfbot/harnesses';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { SOCKET, startProxy } from './build-proxy.js';
import { Mirror } from './mirror.js';

export const RELAY_FILES = { 'relay.pl': fileURLToPath(new URL('../../dist/network/relay.pl', import.meta.url)) };

/** A build has no network of its own, and reaches only what the worker's proxy lets it. */
export const PROXIED = 'fenced';

const PROXY = new URL('http://127.0.0.1:31280');
const PROXY_VARIABLES = {
  ...Object.fromEntries(['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'].map((name) => [name, PROXY.origin])),
  NO_PROXY: 'localhost,127.0.0.1',
  no_proxy: 'localhost,127.0.0.1',
};
/** Before every program, since a container starts afresh after one that fails. */
const RELAY = `if command -v perl >/dev/null; then perl "$1" ${PROXY.port} "$2"
else echo "The build has no network: the image lacks perl, which carries its connections to the worker." >&2; fi
shift 2; exec "$@"`;

export interface NetworkSettings {
  /** `fenced`, or a network of the engine's. Measuring has none. */
  buildNetwork: string;
  /** What the proxy lets a build reach though it is private, each as `host` or `host:port`. */
  buildHosts: string[];
  /** A PEM file that builds trust. */
  caBundle: string | null;
  /** By the registry's id. An address may hold credentials, which only the proxy sees. */
  mirrors: Record<string, string>;
}

export interface Connected {
  /** Its programs know the mirrors, the certificates and any proxy. */
  sandbox: StepSandbox;
  /** How many the proxy has had. */
  requests(): number;
  close(): Promise<void>;
}

/** `proxy` has the sandbox's scratch folder, by its path on this machine. It is null for a sandbox with a network. */
export async function connectBuild(
  settings: NetworkSettings,
  plain: StepSandbox,
  proxy: { folder: string; log: (line: string) => void } | null,
): Promise<Connected> {
  const ca = settings.caBundle ? await readFile(settings.caBundle, 'utf8') : undefined;
  const mirrors: Mirror[] = [];
  function mirrorOf(id: string): string | null {
    const address = settings.mirrors[id];
    if (!address) return null;
    const { username, password } = new URL(address);
    if (!proxy && (username || password))
      throw new Error('A mirror with credentials needs fenced builds in containers.');
    const mirror = new Mirror(id, address, ca);
    mirrors.push(mirror);
    return proxy ? mirror.address : address;
  }

  const caBundle = ca ? await plain.write('ca-bundle.pem', ca) : null;
  const env = { ...(proxy && PROXY_VARIABLES), ...(caBundle && { SSL_CERT_FILE: caBundle, GIT_SSL_CAINFO: caBundle }) };
  for (const language of LANGUAGES) {
    const network = { proxy: proxy && PROXY, mirror: mirrorOf(language.registry?.id ?? ''), caBundle };
    Object.assign(env, await language.networkVariables?.(network, plain));
  }

  const { tools, scratch } = plain.folders;
  const prefix = proxy ? ['sh', '-c', RELAY, 'perfbot', `${tools}/relay.pl`, `${scratch}/${SOCKET}`] : [];
  const adapt = ({ command, env: own }: Program): Program => ({
    command: [...prefix, ...command],
    env: { ...env, ...own },
  });
  let requests = 0;
  const onRequest = (): void => void requests++;
  return {
    requests: () => requests,
    sandbox: {
      ...plain,
      run: (program) => plain.run(adapt(program)),
      call: (subject, program) => plain.call(subject, adapt(program)),
    },
    close: proxy ? await startProxy({ ...proxy, hosts: settings.buildHosts, mirrors, onRequest }) : async () => {},
  };
}
