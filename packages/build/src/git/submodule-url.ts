import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { isRemote } from './git.js';

const SSH = /^(?:ssh:\/\/(?:[^@/]+@)?([^:/]+)(?::\d+)?\/|git:\/\/([^:/]+)\/|[^@/]+@([^:/]+):\/?)(.+)$/;

/**
 * Where to fetch a submodule from. Its address comes from the commit, and so from a stranger:
 * it may name only its parent's host, or one of `allowedHosts` over HTTPS.
 */
export function submoduleUrl(written: string, parent: string, allowedHosts: string[]): string {
  const isRelative = /^\.\.?\//.test(written);
  if (!isRemote(parent)) return isRelative ? posix.join(parent, written) : written;

  const home = new URL(parent);
  const [, ssh, git, scp, path] = SSH.exec(written) ?? [];
  const host = ssh ?? git ?? scp;
  // A worker has no SSH key.
  const address = host ? `${host === home.hostname ? home.origin : `https://${host}`}/${path}` : written;
  const base = isRelative ? `${parent.replace(/\/$/, '')}/` : undefined;
  const url = URL.canParse(address, base) ? new URL(address, base) : null;
  if (url && (url.origin === home.origin || (url.protocol === 'https:' && allowedHosts.includes(url.host))))
    return url.href;
  throw new StepError(
    `The submodule ${written} is on a host that this worker doesn't fetch from (PERFBOT_SUBMODULE_HOSTS).`,
  );
}
