// What the driver asks of `generator/main.pl`, and what that answers. Times are in nanoseconds.
import { z } from 'zod';

const amount = z.number().nonnegative();
const flag = z.number().transform(Boolean);

/** Each thread's id, and the time that it has run and that it has waited for a core. Empty outside Linux. */
const threads = z.array(z.tuple([z.number(), amount, amount]));
/** `cpuNs` is that of the server and its dependencies together, and `reapedNs` the part of it from processes that have ended. */
const reading = z.object({ threads, serverNs: z.number(), cpuNs: z.number(), reapedNs: z.number() });
export type Reading = z.infer<typeof reading>;

interface Command {
  line: string;
  /** `NAME=VALUE`, with a NUL between. */
  variables: string;
  /** A file of the scratch folder. */
  output: string;
}

/** A slice of load. */
export interface Load {
  count: number;
  connections: number;
  /** Between the planned starts of two requests, or 0 to send each as soon as a connection is free. */
  interval: number;
  /** The load goes on past `count` while a request has been waiting for longer than this. */
  patience: number;
}

export interface Requests {
  setUp: { folder: string; serverCores: string; generatorCores: string; wantsOwnNetwork: number };
  /** To its end. What it leaves running lasts until `stop`. */
  run: Command;
  /** The last to be started is the server. */
  start: Command;
  /** Requests go to the last port that was found listening. */
  knock: { port: number };
  /** Sends one request, keeps its answer's body, and makes it the request of later loads. `expected` may be 0. */
  probe: { bytes: Buffer; expected: number; timeout: number };
  load: Load & { timeout: number };
  usage: object;
  stop: object;
}

export const ANSWERS = {
  setUp: z.object({ hasOwnNetwork: flag }),
  run: z.object({ status: z.number() }),
  start: z.object({}),
  knock: z.object({ isListening: flag }),
  probe: z.object({ status: z.number(), encoding: z.enum(['gzip', 'deflate', 'br', 'other']) }),
  load: z.object({
    /** Of each request, in the order of sending. A start is the planned one where no connection was free then. */
    starts: z.array(z.number()).min(1),
    ends: z.array(z.number()).min(1),
    /** It was given up on before the server had caught up with the rate. */
    isBehind: flag,
    before: reading,
    after: threads,
    generator: z.object({ cpuNs: amount, waitNs: amount }),
  }),
  usage: z.object({
    reading,
    peakBytes: amount,
    pageFaults: amount,
    contextSwitches: amount,
    pids: z.array(z.int().positive()),
  }),
  stop: z.object({}),
};

export type Verb = keyof Requests;
export type AnswerOf<Asked extends Verb> = z.infer<(typeof ANSWERS)[Asked]>;

/** In place of any answer. `place` counts the commands that have been started. */
export const faultSchema = z.object({
  fault: z.enum(['ended', 'status', 'refused', 'closed', 'garbled', 'silent']),
  status: z.number().default(0),
  place: z.number().default(0),
});
export type Fault = z.infer<typeof faultSchema>;

/** In the scratch folder, after a probe or a wrong status. */
export const BODY_FILE = 'perfbot-body';
