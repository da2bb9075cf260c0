import { z } from 'zod';

const LOOPBACK = /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?(\/|$)/;

export const manifestSchema = z.object({
  url: z.url(),
  public: z.boolean().default(false),
  // The code leads to the App's key, so it goes to no other site.
  redirect_url: z.url().regex(LOOPBACK),
  hook_attributes: z.object({ url: z.url() }).optional(),
  callback_urls: z.array(z.url()).default([]),
  default_permissions: z.record(z.string(), z.enum(['read', 'write'])).default({}),
  default_events: z.array(z.string()).default([]),
});
export type Manifest = z.infer<typeof manifestSchema> & { owner: string };
