import { values } from '@perfbot/config';
import { httpUrl } from '@perfbot/contracts/settings';
import type { z } from 'zod';
import { COMMON_KEYS, refuse, traitsOfAll, withImplied } from '../entry.js';
import type { Entry } from '../provider.js';
import { INSTANCE_TYPES, USUAL_FAMILIES } from './instance-types.js';

export interface Ec2Settings {
  region: string;
  endpoint: string | null;
  instanceType: string;
  architecture: string;
  /** Null is Debian's latest. */
  image: string | null;
  subnet: string | null;
  securityGroups: string[];
  isSpot: boolean;
  diskGb: number;
  instanceTags: Record<string, string>;
}

const idOf = (prefix: string) =>
  values.matching(new RegExp(`^${prefix}-[\\da-f]+$`), `an id such as ${prefix}-0a1b2c3d`);

const TAG_KEY = { pattern: /^(?!aws:|perfbot:|Name$)[\w .:/=+@-]{1,128}$/, expected: "a tag's key, other than Name" };
const NO_ROLE = "A machine runs strangers' code, so it is never given a role.";

export const entrySchema: z.ZodType<Entry<Ec2Settings>> = values
  .keys(
    {
      ...COMMON_KEYS,
      region: values.matching(/^[a-z]+(-[a-z]+)+-\d+$/, 'a region such as us-east-1'),
      'instance-type': values.matching(/^[a-z\d-]+\.[a-z\d-]+$/, 'a type such as m7a.xlarge').optional(),
      image: idOf('ami').optional(),
      subnet: idOf('subnet').optional(),
      'security-groups': values.listOf(idOf('sg'), 'ids of security groups').default([]),
      spot: values.flag.default(false),
      'disk-gb': values.count(8, 16_384).default(80),
      'instance-tags': values.named(values.text, TAG_KEY).default({}),
      endpoint: httpUrl.optional(),
    },
    { role: NO_ROLE, 'instance-profile': NO_ROLE },
  )
  .transform((entry, context) => {
    const { architecture, maker, system = 'linux', cloud = 'aws', family: named } = traitsOfAll(entry.tags);
    if (system !== 'linux' || cloud !== 'aws') return refuse(context, 'tags', "EC2's machines are linux and aws");
    if (!architecture) return refuse(context, 'tags', 'expected a CPU among them, such as genoa, intel or arm64');
    const family = named ?? (entry['instance-type'] ? undefined : USUAL_FAMILIES[maker ?? architecture]);
    const instanceType = entry['instance-type'] ?? INSTANCE_TYPES[family ?? ''];
    if (!instanceType) return refuse(context, 'tags', `no instance type is known for ${family}. Set instance-type`);
    return {
      tags: withImplied([...entry.tags, ...(family ? [family] : []), system, cloud]),
      env: entry.env,
      settings: {
        region: entry.region,
        endpoint: entry.endpoint ?? null,
        instanceType,
        architecture,
        image: entry.image ?? null,
        subnet: entry.subnet ?? null,
        securityGroups: entry['security-groups'],
        isSpot: entry.spot,
        diskGb: entry['disk-gb'],
        instanceTags: entry['instance-tags'],
      },
    };
  });
