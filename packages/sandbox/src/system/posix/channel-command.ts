/**
 * Runs the shell's arguments, and leaves their status in `$_status`. Standard input and output become descriptors 3 and 4,
 * out of reach of whatever the program prints. Afterwards the rest of the process group is ended, so that nothing
 * lingers on the measuring cores.
 */
export const RUN_ARGUMENTS = `"$@" 3<&0 4>&1 </dev/null 1>&2; _status=$?; trap '' TERM; kill 0 2>/dev/null; trap - TERM`;

/** The variables are arguments of `env`, so a shell never sets or expands them. */
export function withVariables(command: string[], env: Record<string, string>): string[] {
  return ['env', '--', ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...command];
}

export function channelCommand(command: string[], env: Record<string, string>): string[] {
  return ['sh', '-c', `${RUN_ARGUMENTS}; exit $_status`, 'perfbot', ...withVariables(command, env)];
}
