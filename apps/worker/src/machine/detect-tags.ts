import { isReleaseTag } from '@perfbot/command';
import { cpuTags } from './cpu-tags.js';
import type { MachineFacts } from './system/read-facts.js';

export { readMachineFacts } from './system/read-facts.js';

const CLOUD_SIGNS: [RegExp, string][] = [
  [/^Amazon EC2$|\.amazon$/m, 'aws'],
  // Hyper-V anywhere has Microsoft for its vendor. Only Azure sets this asset tag.
  [/^7783-7084-3265-9085-8269-3286-77$/m, 'azure'],
  [/^Google Compute Engine$/m, 'gcp'],
  [/^OracleCloud\.com$/m, 'oci'],
  [/^Hetzner$/m, 'hetzner'],
];

const SYSTEM_TAGS: Record<string, string> = { linux: 'linux', darwin: 'macos', win32: 'windows' };
const DISTRIBUTION_TAGS: Record<string, string> = { amzn: 'amazonlinux', almalinux: 'alma' };

export function detectTags({ architecture, platform, cpuinfo, osRelease, firmware }: MachineFacts): string[] {
  const cloud = CLOUD_SIGNS.find(([sign]) => sign.test(firmware))?.[1] ?? null;
  const tags = [architecture, ...cpuTags(cpuinfo, cloud), SYSTEM_TAGS[platform], releaseTag(osRelease), cloud];
  return tags.filter((tag) => typeof tag === 'string');
}

function releaseTag(osRelease: string): string | null {
  const field = (name: string): string => new RegExp(`^${name}="?([\\w.]*)`, 'm').exec(osRelease)?.[1] ?? '';
  const id = field('ID');
  // These two name a release by two numbers, and the others by one.
  const version = field('VERSION_ID').split('.', id === 'ubuntu' || id === 'alpine' ? 2 : 1);
  const tag = (DISTRIBUTION_TAGS[id] ?? id) + version.join('');
  return isReleaseTag(tag) ? tag : null;
}
