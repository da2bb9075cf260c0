import { type Frame, frameOf, type StackSample, StepError } from '@perfbot/contracts';
import type { StackSampler } from '../../harness.js';

/** Without the second, a sample is put down to the nearest safe point, which may lie in another method. */
const OPTIONS = '-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:FlightRecorderOptions=stackdepth=512';
const LOOP = /\.(\w+)_ss_jmhStub$/;
const HARNESS = /^(?:perfbot\.|jdk\.jfr\.|org\.openjdk\.jmh\.(?!infra\.Blackhole\.consumeCPU))/;

/** The compiler numbers lambdas by their place in the class, which any new one shifts. */
function methodFrame(method: string): Frame {
  const [, own = '', name = method] = /^(.*)\.([^.]+\.[^.]+)$/.exec(method) ?? [];
  return frameOf(name.replace(/(\.lambda\$\w+?)\$\d+$/, '$1'), own);
}

/** The part of each stack below JMH's loop, and the whole stacks of other threads. */
export function readStacks(text: string): StackSample[] {
  return text.split('\n').flatMap((line) => {
    const [time, ...inward] = line.split('\t');
    const methods = inward.reverse();
    const loop = methods.findLastIndex((method) => LOOP.test(method));
    const below = methods.slice(loop + 1);
    const benchmark = LOOP.exec(methods[loop] ?? '')?.[1];
    // The loop also calls the set-ups of each invocation.
    const counts = benchmark ? below[0]?.endsWith(`.${benchmark}`) : !below.some((method) => HARNESS.test(method));
    const frames = below.filter((method) => !HARNESS.test(method)).map(methodFrame);
    return counts && frames.length > 0 ? { frames, atNs: Number(time) } : [];
  });
}

/** perf would put the time of an inlined method down to its caller, and that is mostly JMH's loop. */
export const flightRecorder: StackSampler = {
  name: 'jfr',
  metersAllocations: false,
  wrap: ({ command, env }, folder) => ({
    command,
    env: { ...env, PERFBOT_PROFILE_FOLDER: folder, JAVA_TOOL_OPTIONS: `${env.JAVA_TOOL_OPTIONS ?? ''} ${OPTIONS}` },
  }),
  async read({ readFirst }) {
    const stacks = await readFirst('stacks.txt');
    if (!stacks) throw new StepError('The Flight Recorder wrote no stacks.');
    return readStacks(stacks.toString());
  },
};
