import type { z } from 'zod';
import type { Model } from '../model/model.js';
import { Refusal } from '../refusal.js';
import type { Caller } from './authenticate.js';

export interface Call {
  model: Model;
  caller: Caller;
  url: URL;
  accept: string;
  query: Record<string, string>;
  body: unknown;
  /** A decoded part of the path. `*` is all of its rest. */
  param(name: string): string;
}

export interface Answer {
  /** Default: 200. */
  status?: number;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is a Buffer. */
  body?: unknown;
}

/** Handlers by `METHOD /path`. */
export type Endpoints = Record<string, (call: Call) => Answer | Promise<Answer>>;

export function decode<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => `For '${issue.path.join('/') || 'the body'}': ${issue.message}.`);
  throw new Refusal(422, `Invalid request.\n\n${problems.join('\n')}`);
}
