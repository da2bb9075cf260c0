import type { Role } from '@perfbot/contracts';
import { tryAgain } from '@perfbot/sandbox';
import { shuffled } from '../shuffled.js';
import { SideError } from '../slices/side-launch.js';
import { Answers, type FirstAnswer } from './answers.js';
import type { Endpoint } from './endpoint.js';
import { figuresOf, type LaunchFigures } from './figures.js';
import { findPace, type Pace, resized, type Schedule, scheduleOf } from './pace.js';
import type { Server } from './server.js';
import { SliceLog } from './slice-log.js';

/** Slices differ in size by this share, so that nothing which a server does every so many requests keeps step with them. */
const JITTER = 0.25;

export type ServicePair = Partial<Record<Role, LaunchFigures>>;

const blaming = <Value>({ side }: Server, work: Promise<Value>): Promise<Value> =>
  work.catch((error) => Promise.reject(new SideError(side.role, error)));

/** Nothing is left under way when it rejects. */
async function withEach<Value>(servers: Server[], work: (server: Server) => Promise<Value>): Promise<Value[]> {
  const all = servers.map((server) => blaming(server, work(server)));
  await Promise.allSettled(all);
  return Promise.all(all);
}

/** Launches the sides' servers, pair after pair. Its methods reject with a `SideError`. */
export class ServicePairs {
  readonly answers = new Answers();
  readonly paces: Pace[] = [];
  #order: Server[] = [];
  #pairs = 0;
  #hasClashed = false;
  #haveStartedTogether = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly servers: Server[],
    private readonly budgetSeconds: number,
  ) {}

  /** Whether the servers have proved unable to be up at once, although the entry doesn't say so. */
  get clash(): boolean {
    const sharePort = this.servers.some(({ sandbox }) => sandbox.hasFixedPort && !sandbox.hasOwnNetwork);
    return this.servers.length > 1 && !this.endpoint.service.exclusive && (sharePort || this.#hasClashed);
  }

  /** Prepares the sides, and makes a launch of each that is not judged. */
  async plan(): Promise<Schedule> {
    const { servers, budgetSeconds } = this;
    for (const server of servers) await this.#tryAgain(() => blaming(server, server.prepare()));
    for (const server of servers) {
      const pace = () => blaming(server, findPace(server, budgetSeconds));
      this.paces.push(await this.#launch([server], pace));
    }
    return scheduleOf(this.endpoint, this.paces, budgetSeconds);
  }

  async next(schedule: Schedule): Promise<ServicePair> {
    const isApart = this.endpoint.service.exclusive || this.clash;
    try {
      return await this.#takePair(schedule, isApart);
    } catch (error) {
      // Each has started alone, so they want the same lock, file or second port.
      const mayClash = this.servers.length > 1 && !this.servers.some(({ side }) => side.sandbox.rules.isContainer);
      if (isApart || !mayClash || this.#haveStartedTogether) throw error;
      this.#hasClashed = true;
      return this.next(schedule);
    }
  }

  async #takePair(schedule: Schedule, isApart: boolean): Promise<ServicePair> {
    // Whole launches go in the order ABBA or BAAB, so that a steady drift falls on both sides alike.
    this.#order = isApart && this.#pairs++ % 2 === 1 ? this.#order.toReversed() : shuffled(this.servers);
    const sizes = Array.from({ length: schedule.rounds }, () => 1 + JITTER * (2 * Math.random() - 1));
    const pair: ServicePair = {};
    for (const group of isApart ? this.#order.map((server) => [server]) : [this.#order])
      Object.assign(pair, await this.#launch(group, (answers) => this.#takeTurns(group, answers, schedule, sizes)));
    return pair;
  }

  async #takeTurns(group: Server[], answers: FirstAnswer[], schedule: Schedule, sizes: number[]): Promise<ServicePair> {
    const sides = group.flatMap((server, index) => {
      const loads = schedule.loads[this.servers.indexOf(server)];
      return loads ? { server, ...loads, log: new SliceLog(server), answerBytes: answers[index]?.bytes ?? 0 } : [];
    });
    for (let round = 0; round < schedule.warmUpRounds; round++)
      for (const { server, warmUp } of sides) await blaming(server, server.load(warmUp));
    for (const size of sizes) {
      for (const { server, log, measure } of sides) await blaming(server, log.add(resized(measure, size)));
      if (sides.some(({ log }) => log.isBehind)) break;
    }
    const pair: ServicePair = {};
    const isRestless = this.paces.some((pace) => pace.isRestless);
    for (const { server, log, answerBytes } of sides) {
      const { peakBytes } = await blaming(server, log.end());
      pair[server.side.role] = figuresOf(this.endpoint, log.slices, { peakBytes, answerBytes, isRestless });
    }
    return pair;
  }

  #launch<Value>(group: Server[], work: (answers: FirstAnswer[]) => Promise<Value>): Promise<Value> {
    return this.#tryAgain(async () => {
      try {
        const answers = await withEach(group, async (server) => {
          const answer = await server.start();
          this.answers.add(server.side.role, answer);
          return answer;
        });
        this.#haveStartedTogether ||= group.length > 1;
        return await work(answers);
      } finally {
        await withEach(group, ({ sandbox }) => sandbox.stop());
      }
    });
  }

  #tryAgain<Value>(work: () => Promise<Value>): Promise<Value> {
    return tryAgain(work, (line) => this.servers[0]?.side.sandbox.log(line));
  }
}
