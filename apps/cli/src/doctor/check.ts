/** What the command line asks to have checked. */
export interface Subject {
  repo?: string;
  config?: string;
}

/** From the mildest to the gravest. */
const STATUSES = ['ok', 'skipped', 'warning', 'failed'] as const;
export type Status = (typeof STATUSES)[number];

export interface Finding {
  status: Status;
  /** What was found, and how to mend it if it is wrong. */
  message: string;
}

export const only = (status: Status, message: string): Finding[] => [{ status, message }];

export interface Check {
  name: string;
  run(): Finding[] | Promise<Finding[]>;
}

export interface Outcome {
  name: string;
  /** That of the gravest finding. */
  status: Status;
  findings: Finding[];
}

export async function outcomeOf({ name, run }: Check): Promise<Outcome> {
  const findings = await (async () => run())().catch((error: Error) => only('failed', error.message));
  const status = STATUSES.findLast((one) => findings.some((finding) => finding.status === one)) ?? 'ok';
  return { name, status, findings };
}
