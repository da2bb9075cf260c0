import type { ProviderKind } from '../provider.js';
import { type Ec2Settings, entrySchema } from './settings.js';

export const ec2: ProviderKind<Ec2Settings> = {
  key: 'ec2',
  enforcesDeadline: false,
  schema: () => entrySchema,
  placeOf: ({ region, endpoint }) => `${region} ${endpoint ?? ''}`.trim(),
  // AWS's SDK is loaded only by a server that uses it.
  connect: async (settings, context) => new (await import('./ec2.js')).Ec2(settings, context),
};
