import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyReply } from 'fastify';

const WORTHWHILE_BYTES = 8192;
const compress = promisify(gzip);

/** At the quickest level, which gets most of the gain. */
export async function sendCompressed(reply: FastifyReply, type: string, body: string | Buffer): Promise<FastifyReply> {
  reply.type(`${type}; charset=utf-8`).header('vary', 'accept-encoding');
  const isWanted = /\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))/.test(String(reply.request.headers['accept-encoding']));
  if (!isWanted || body.length < WORTHWHILE_BYTES) return reply.send(body);
  return reply.header('content-encoding', 'gzip').send(await compress(body, { level: 1 }));
}
