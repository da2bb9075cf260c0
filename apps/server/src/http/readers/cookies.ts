import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Links } from '../../links.js';

/** A cookie that no script can read, and that no other site's form or frame can send. */
export class PrivateCookie {
  constructor(
    private readonly links: Links,
    private readonly plainName: string,
    private readonly seconds: number,
  ) {}

  /** The prefix keeps a neighbouring host from planting one. */
  get name(): string {
    return this.#isSecure ? `__Host-${this.plainName}` : this.plainName;
  }

  read(request: FastifyRequest): string | null {
    return parseCookie(request.headers.cookie ?? '')[this.name] ?? null;
  }

  write(reply: FastifyReply, value: string, maxAge = this.seconds): void {
    const scope = { path: '/', httpOnly: true, sameSite: 'lax', secure: this.#isSecure } as const;
    reply.header('set-cookie', stringifySetCookie({ name: this.name, value, maxAge, ...scope }));
  }

  clear(reply: FastifyReply): void {
    this.write(reply, '', 0);
  }

  get #isSecure(): boolean {
    return this.links.root().startsWith('https:');
  }
}
