// Standard input and output become descriptors 3 and 4, out of reach of whatever the program prints.
// Afterwards the rest of the process group is ended, so that nothing lingers on the measuring cores.
const SCRIPT = `"$@" 3<&0 4>&1 </dev/null 1>&2; status=$?; trap '' TERM; kill 0 2>/dev/null; exit $status`;

/** Wraps a command for a box. The variables are arguments of `env`, so the shell never sees or reads them. */
export function channelCommand(command: string[], env: Record<string, string>): string[] {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return ['sh', '-c', SCRIPT, 'perfbot', 'env', '--', ...assignments, ...command];
}
