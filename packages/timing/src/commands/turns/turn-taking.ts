import { freemem } from 'node:os';
import type { Conductor } from '../command-launcher.js';
import type { CommandRunner } from '../command-runner.js';
import { mayRunInParallel } from '../parallel.js';
import { type CommandVariant, rowName } from '../variants.js';
import { type Clock, chooseClock, missesWaits } from './clock.js';
import {
  differsAlways,
  endsOnTime,
  fitsTwice,
  GOES_BY_CLOCK,
  isLong,
  mayHaveBeenCold,
  objectionAlone,
  objectionToSigns,
  WAITS,
} from './fitness.js';
import { LEAVES_PROCESSES, launchJointly, Objection, type SideLaunch } from './joint-launch.js';
import { Readings } from './readings.js';
import type { Both, Watched } from './watched.js';

const WATCH_MS = 20;
/** A call that is held for its claim loses about 0.2 ms, and a launch that counts may lose 0.5%. */
const NS_FOR_A_HELD_CALL = 40e6;
const NO_ROOM = 'two launches might not fit in memory';

/** Whether and how the two sides of one variant take turns. Stage 0 is its reset, and the others are its steps. */
export class TurnTaking {
  /** The stages that take turns. */
  readonly #clocks = new Map<number, Clock>();
  /** For the base and the head, by stage: the last launch by itself. */
  readonly #alone = [new Map<number, Watched>(), new Map<number, Watched>()];
  readonly #inTurns = new Map<number, Both[]>();
  #leavesProcesses = false;
  #isTried = false;

  /** `runners` are the base's and the head's, and `cores` how many they start on. */
  constructor(
    private readonly variant: CommandVariant,
    private readonly runners: CommandRunner[],
    private readonly cores: number,
    private readonly log: (line: string) => void,
  ) {}

  get isOn(): boolean {
    return this.#clocks.size > 0;
  }

  /** Whether it would take turns but for waits that another warm-up might end. */
  get mayHaveBeenCold(): boolean {
    return !this.#leavesProcesses && this.#steps.some(({ alone }) => mayHaveBeenCold(alone));
  }

  get mayRunInParallel(): boolean {
    return this.#steps.some(({ stage, alone }) =>
      this.#clocks.has(stage) ? !this.#clocks.get(stage)?.isSerial : alone.some(mayRunInParallel),
    );
  }

  /** Whether a row is of a step that takes turns, or of a whole that has one. */
  covers(name: string): boolean {
    return this.isOn && !this.#steps.some((step) => step.name === name && !this.#clocks.has(step.stage));
  }

  /** For an unmeasured launch by itself, from which the rest is decided. */
  watcherOf(runner: CommandRunner): Conductor {
    return async (stage, time) => {
      const readings = new Readings(this.cores);
      const timing = await time({ everyMs: WATCH_MS, onReading: async (reading) => readings.add(reading) });
      this.#leavesProcesses ||= runner.timer.hasLeftovers;
      if (!timing.exit) this.#alone[this.runners.indexOf(runner)]?.set(stage, { ...timing, readings });
      return timing;
    };
  }

  decide(): void {
    const ofAll = this.#leavesProcesses ? LEAVES_PROCESSES : this.#fits() ? null : NO_ROOM;
    for (const { stage, name, alone } of this.#steps.filter((step) => isLong(step.alone))) {
      const objection = ofAll ?? objectionAlone(alone);
      if (objection) this.log(wholeLaunches(name, objection));
      else this.#clocks.set(stage, chooseClock(alone, this.cores));
      if (!objection) this.log(`${name}: both sides run at once, and take turns.`);
    }
  }

  /** One measured launch of each side. Rejects with an `Objection`, which also voids the earlier ones. */
  async launch(order: CommandRunner[], parallelCores: number): Promise<Map<CommandRunner, SideLaunch>> {
    if (!this.#fits()) throw new Objection(NO_ROOM);
    const isFirst = !this.#isTried;
    this.#isTried = true;
    const followsClaims = isFirst && !this.#areContainers;
    const options = { clocks: this.#clocks, cores: this.cores, parallelCores, followsClaims };
    const launches = await launchJointly(this.variant, order, options);
    const inTurns = (stage: number): Both => this.runners.map((one) => launches.get(one)?.stages.get(stage)) as Both;

    for (const { stage, alone } of this.#stepsInTurns) {
      const rounds = [...(this.#inTurns.get(stage) ?? []), inTurns(stage)];
      this.#inTurns.set(stage, rounds);
      if (missesWaits(this.#clocks.get(stage) as Clock, rounds)) throw new Objection(WAITS);
      for (const side of [0, 1] as const) {
        const own = rounds.map((both) => both[side]);
        const objection = objectionToSigns(own) ?? (endsOnTime(alone[side], own) ? GOES_BY_CLOCK : null);
        if (objection) throw new Objection(objection);
      }
    }
    if (isFirst) await this.#compareWithAlone(order, inTurns);

    const isUndisturbed = ({ stage }: { stage: number }): boolean =>
      this.#clocks.has(stage) && inTurns(stage).every(({ heldCalls, wall }) => heldCalls * NS_FOR_A_HELD_CALL < wall);
    if (!followsClaims || this.#steps.every(isUndisturbed)) return launches;
    for (const runner of order) runner.forget(this.variant);
    return this.launch(order, parallelCores);
  }

  /** The warm-up may have been cold, or the machine's speed may have changed, so a second launch has its say. */
  async #compareWithAlone(order: CommandRunner[], inTurns: (stage: number) => Both): Promise<void> {
    const doubted = this.#stepsInTurns.filter(({ stage, alone }) => differsAlways([alone], inTurns(stage)));
    if (doubted.length === 0) return;
    for (const runner of order) {
      await runner
        .launch(this.variant, { isKept: false, parallelCores: 0, conduct: this.watcherOf(runner) })
        .catch((error: Error) => Promise.reject(new Objection(`a launch failed (${error.message})`)));
      await runner.preparation.endTurn();
    }
    const objection = this.#stepsInTurns.map(({ alone }) => objectionAlone(alone)).find(Boolean);
    if (objection) throw new Objection(objection);
    const isWrong = ({ stage, alone: first }: Step): boolean =>
      differsAlways([first, this.#alone.map((stages) => stages.get(stage)) as Both], inTurns(stage));
    if (doubted.some(isWrong)) throw new Objection('it does more or less work in turns than by itself');
  }

  get #areContainers(): boolean {
    return this.runners.every(({ built }) => built.sandbox.rules.isContainer);
  }

  /** Each container has its own limit, but the machine must hold both. Plain processes also share this one's. */
  #fits(): boolean {
    const launches = this.#alone.map((stages) => [...stages.values()]);
    return fitsTwice(launches, this.#areContainers ? freemem() : process.availableMemory());
  }

  get #stepsInTurns(): Step[] {
    return this.#steps.filter(({ stage }) => this.#clocks.has(stage));
  }

  /** None unless both sides have got through them all. */
  get #steps(): Step[] {
    const steps = this.variant.steps.map(({ part }, index) => ({
      stage: index + 1,
      name: rowName(this.variant.name, part),
      alone: this.#alone.flatMap((stages) => stages.get(index + 1) ?? []) as Both,
    }));
    return steps.every(({ alone }) => alone.length === 2) ? steps : [];
  }
}

interface Step {
  stage: number;
  name: string;
  alone: Both;
}

export function wholeLaunches(name: string, objection: string): string {
  return `${name}: the sides run one after the other, since ${objection}.`;
}
