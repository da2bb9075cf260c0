// This folder is the one layer that knows the operating system. `layer.test.ts` keeps the rest of perfbot from doing so.

export type SystemName = 'Linux' | 'macOS' | 'Windows';

/** This machine's. A container is Linux, whatever it runs on. Any other Unix can do about as much as macOS. */
export const SYSTEM: SystemName =
  process.platform === 'linux' ? 'Linux' : process.platform === 'win32' ? 'Windows' : 'macOS';

export const IS_WINDOWS = SYSTEM === 'Windows';

/** The steps in which the system counts CPU time. Windows charges each tick of its clock to the thread that it meets. */
export const CPU_STEP_NS = IS_WINDOWS ? 15_625_000 : 0;
