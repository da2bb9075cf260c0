import { once, setMaxListeners } from 'node:events';
import { chmod, open } from 'node:fs/promises';
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { clear, endpointOf, Refused } from './addresses.js';
import type { Mirror } from './mirror.js';

export const SOCKET = 'perfbot-proxy.sock';
const SETTING = 'PERFBOT_BUILD_HOSTS';
const MAX_CONNECTIONS = 512;
const MAX_COMPLAINTS = 20;

export interface ProxyOptions {
  /** Gets the socket. No code may have run in it yet. */
  folder: string;
  hosts: string[];
  mirrors: Mirror[];
  log: (line: string) => void;
  onRequest: () => void;
}

/** An HTTP proxy that is a build's only network. Returns the function that closes it. */
export async function startProxy({
  folder,
  hosts,
  mirrors,
  log,
  onRequest,
}: ProxyOptions): Promise<() => Promise<void>> {
  const named = [...hosts, ...mirrors.map(({ endpoint }) => endpoint)];
  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);

  const complaints = new Set<string>();
  /** Few tools show a proxy's answer, so the log gets it too. */
  function explain(error: Error): { status: number; text: string } {
    const isRefused = error instanceof Refused;
    const text = `perfbot's proxy ${isRefused ? 'refused a connection' : 'got no answer'}: ${error.message}.`;
    if (!signal.aborted && complaints.size < MAX_COMPLAINTS && !complaints.has(text)) {
      complaints.add(text);
      log(text);
    }
    return { status: isRefused ? 403 : 502, text };
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '');
    const mirror = mirrors.find(({ standIn }) => standIn === url.origin);
    if (mirror) return mirror.serve(url, request, response, signal);
    const headers = { ...request.headers, host: url.host };
    const lookup = await clear(url, named, SETTING);
    const onward = httpRequest(url, { method: request.method, headers, lookup, agent: false, signal });
    request.pipe(onward.on('error', () => {}));
    const [answer] = (await once(onward, 'response')) as [IncomingMessage];
    await pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers));
  }

  async function tunnel({ url: authority }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const url = new URL(`https://${authority}`);
    const server = connect({ ...endpointOf(url), lookup: await clear(url, named, SETTING), signal });
    await once(server, 'connect');
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    server.write(head);
    await pipeline(client, server, client).catch(() => {});
  }

  const proxy = createServer({ requestTimeout: 0 }, (request, response) => {
    onRequest();
    forward(request, response).catch((error) => {
      if (response.headersSent) return void response.destroy();
      const { status, text } = explain(error);
      response.writeHead(status, { 'content-length': Buffer.byteLength(text) }).end(text);
    });
  });
  proxy.on('connect', (request, client, head) => {
    onRequest();
    client.on('error', () => {});
    tunnel(request, client, head).catch((error) => client.end(`HTTP/1.1 ${explain(error).status} No\r\n\r\n`));
  });
  proxy.on('connection', (client) => {
    const end = (): void => void client.destroy();
    signal.addEventListener('abort', end);
    client.on('close', () => signal.removeEventListener('abort', end));
  });
  proxy.maxConnections = MAX_CONNECTIONS;

  // A socket's path has a limit of about a hundred bytes, which the folder's own may pass.
  const handle = await open(folder);
  const path = `/proc/self/fd/${handle.fd}/${SOCKET}`;
  const close = async (): Promise<void> => {
    closing.abort();
    await new Promise((resolve) => proxy.close(resolve));
    await handle.close();
  };
  try {
    await once(proxy.listen(path), 'listening');
    await chmod(path, 0o666);
  } catch (error) {
    await close();
    throw error;
  }
  return close;
}
