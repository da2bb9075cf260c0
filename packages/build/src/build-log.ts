import type { Failure, Side } from '@perfbot/contracts';

export interface BuildLog {
  readonly line: (text: string) => void;
  /** The log for what one side's programs print. */
  of(side: Side): (line: string) => void;
  /** Announces a step, and turns its error into a `JobFailure`. */
  step<Value>(step: Exclude<Failure['step'], 'measure'>, sides: Side[], work: () => Promise<Value>): Promise<Value>;
}
