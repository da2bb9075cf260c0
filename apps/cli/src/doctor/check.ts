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
  /** What is wrong and how to mend it, or why nothing could be checked. */
  message: string;
}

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
  const findings = await run();
  const status = STATUSES.findLast((one) => findings.some((finding) => finding.status === one)) ?? 'ok';
  return { name, status, findings };
}
