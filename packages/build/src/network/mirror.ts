import { request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream/promises';
import { endpointOf } from './addresses.js';

const MAX_INDEX_BYTES = 256 * 1024 ** 2;
const PASSED_ON = ['content-type', 'content-length', 'content-encoding', 'etag', 'last-modified'];

/**
 * An operator's package mirror. One that has credentials gets a stand-in address, at which the proxy reads it for the
 * build. So does one on the loopback address, which in a container is the container's own.
 */
export class Mirror {
  readonly #url: URL;
  /** An origin. Null where the build can use the mirror's own. */
  readonly standIn: string | null;

  constructor(
    name: string,
    address: string,
    private readonly ca: string | undefined,
  ) {
    this.#url = new URL(address);
    const { username, password, hostname } = this.#url;
    const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
    this.standIn = username || password || isLoopback ? `http://${name}.mirror.invalid` : null;
  }

  /** As the build is told it. */
  get address(): string {
    return (this.standIn ?? this.#url.origin) + this.#url.pathname + this.#url.search;
  }

  get endpoint(): string {
    const { host, port } = endpointOf(this.#url);
    return `${host}:${port}`;
  }

  /** Only reads, so that no build can publish with the operator's credentials. */
  async serve(wanted: URL, request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const { method, headers } = request;
    if (method !== 'GET' && method !== 'HEAD') return void response.writeHead(405).end('A mirror can only be read.\n');
    const { origin, protocol } = this.#url;
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      (protocol === 'https:' ? httpsRequest : httpRequest)(origin, {
        method,
        path: wanted.pathname + wanted.search,
        headers: { accept: headers.accept ?? '*/*', 'user-agent': 'perfbot', ...this.#authorization() },
        ca: this.ca,
        signal,
      })
        .on('response', resolve)
        .on('error', reject)
        .end();
    });

    // An index lists its files by the mirror's own address, where the build would have no credentials.
    const redirect = (text: string): string => text.replaceAll(`${origin}/`, `${this.standIn}/`);
    const { location, 'content-type': type = '', 'content-encoding': encoding } = answer.headers;
    response.statusCode = answer.statusCode ?? 502;
    for (const name of PASSED_ON) if (answer.headers[name]) response.setHeader(name, answer.headers[name]);
    if (location) response.setHeader('location', redirect(location));
    if (method === 'HEAD' || encoding || !type.includes('json')) return pipeline(answer, response);
    let index = '';
    for await (const piece of answer.setEncoding('utf8')) {
      index += piece;
      if (index.length > MAX_INDEX_BYTES) throw new Error('its index is too large');
    }
    const body = redirect(index);
    response.setHeader('content-length', Buffer.byteLength(body)).end(body);
  }

  /** A password with no user is a token. */
  #authorization(): { authorization?: string } {
    const [user, password] = [this.#url.username, this.#url.password].map(decodeURIComponent);
    if (user) return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` };
    return password ? { authorization: `Bearer ${password}` } : {};
  }
}
