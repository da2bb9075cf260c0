import type { Role, Side } from '@perfbot/contracts';
import type { JobSandbox } from '@perfbot/sandbox';

/** A side that is ready to be launched. Its sandbox has no network. */
export interface BuiltSide {
  side: Side;
  sandbox: JobSandbox;
  /** What a benchmark sees: the suite's parameters, then its own variables, then the request's. */
  variables(own?: Record<string, string>): Record<string, string>;
}

/** In a list of them, the base comes first. */
export interface ComparedSide extends BuiltSide {
  role: Role;
}
