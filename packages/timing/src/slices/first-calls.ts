// Launches of their own show what a benchmark returns and what it does to its input, so no timed launch is disturbed.
import { type Role, type Side, StepError } from '@perfbot/contracts';
import type { AnswerOf } from '@perfbot/contracts/launch';
import { tryAgain } from '@perfbot/sandbox';
import { Outputs } from '../outputs.js';
import { Launch, type Launcher } from './launch.js';
import type { SideLauncher } from './side-launch.js';

/** Fewer calls that agree may be a benchmark that goes round a list of inputs. */
const CALLS_ALIKE = 10;
const MAX_SHOWN = 80;

export interface FirstCalls {
  outputsDiffer: boolean;
  warnings: string[];
}

type Called = AnswerOf<'called'>;

export async function checkFirstCalls(
  name: string,
  launchers: (SideLauncher & { side: Side })[],
  seconds: number,
): Promise<FirstCalls> {
  const deadline = performance.now() + seconds * 1000;
  const outputs = new Outputs<string | null>();
  const usedUp = new Set<string>();
  do {
    const answers = await Promise.all(launchers.map((launcher) => callOnce(name, launcher)));
    for (const [index, { role }] of launchers.entries()) {
      const called = answers[index];
      if (!called) return { outputsDiffer: false, warnings: [UNCHECKED] };
      outputs.add(role, called.outputs[0] ?? null);
      for (const warning of warningsOnInput(called)) usedUp.add(warning);
    }
    if (answers.some((called) => called?.undescribed !== answers[0]?.undescribed))
      return { outputsDiffer: false, warnings: [] };
  } while (launchers.length > 1 && outputs.isOpen(performance.now() < deadline));

  const { difference } = outputs;
  const gave = ({ role, side: { label } }: { role: Role; side: Side }): string =>
    `${difference?.[role]?.slice(0, MAX_SHOWN) ?? 'nothing'} on ${label}`;
  const told = difference ? [`It returned ${launchers.map(gave).join(', but ')}. Check that both are right.`] : [];
  return { outputsDiffer: difference !== null, warnings: [...told, ...[...usedUp].slice(0, 1)] };
}

const UNCHECKED = 'What it returns could not be checked. The log says why.';

function warningsOnInput({ usedUp, outputs: [first, second, ...later] }: Called): string[] {
  const remedy = 'so only its first call does the work that it names. Give each call a fresh input.';
  if (usedUp) return [`It uses up its input (${usedUp.slice(0, MAX_SHOWN)}), ${remedy}`];
  const isFirstApart = later.length >= CALLS_ALIKE && first !== second && later.every((output) => output === second);
  return isFirstApart ? [`It seems to use up its input: every later call returns something else, ${remedy}`] : [];
}

/** Null where it failed. The timed launches have worked, so that costs the benchmark nothing else. */
async function callOnce(name: string, launcher: Launcher): Promise<Called | null> {
  async function call(): Promise<Called> {
    const launch = new Launch(launcher, false);
    try {
      await launch.start();
      return await launch.call(name);
    } finally {
      await launch.dispose();
    }
  }
  return tryAgain(call, launcher.sandbox.log).catch((error: unknown) => {
    if (!(error instanceof StepError)) throw error;
    launcher.sandbox.log(`Checking what ${name} returns failed. ${error.message}\n${error.excerpt}`.trimEnd());
    return null;
  });
}
