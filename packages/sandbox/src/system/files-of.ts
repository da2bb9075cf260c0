import type { StepSandbox } from '../sandbox.js';
import type { Files } from './files.js';
import { hostFiles } from './host-files.js';
import { shellFiles } from './posix/shell-files.js';

/** A container's files are touched only from inside it. Plain processes could reach all that this process can. */
export const filesOf = (sandbox: StepSandbox): Files =>
  sandbox.hostVariables ? hostFiles(sandbox.folders.work) : shellFiles(sandbox);
