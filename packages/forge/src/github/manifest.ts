// What the App needs, and GitHub's flow for making one from a manifest.
import { z } from 'zod';
import { connectAsUser } from './client.js';

export const APP_PERMISSIONS = {
  metadata: 'read',
  contents: 'read',
  issues: 'write',
  pull_requests: 'write',
  checks: 'write',
};

export const APP_EVENTS = [
  'check_run',
  'check_suite',
  'issue_comment',
  'issues',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
  'push',
];

export interface NewApp {
  name: string;
  homepage: string;
  /** Null for an App that GitHub can't reach. */
  publicUrl: string | null;
  /** Where GitHub sends the browser, with a code. */
  redirectUrl: string;
  /** Where GitHub sends people back to when they have signed in. */
  callbackUrl: string;
  /** Without it, a team that the App mentions is not notified, and none can be allowed or denied. */
  readsTeams: boolean;
  /** Only its owner can install a private App, and only the owner's members can sign in with it. */
  isPublic: boolean;
}

export function manifestOf(app: NewApp): object {
  const { name, homepage, publicUrl, redirectUrl, callbackUrl, readsTeams, isPublic } = app;
  return {
    name,
    url: publicUrl ?? homepage,
    description: 'Benchmarks pull requests and pushes.',
    public: isPublic,
    redirect_url: redirectUrl,
    callback_urls: [callbackUrl],
    default_permissions: { ...APP_PERMISSIONS, ...(readsTeams && { members: 'read' }) },
    ...(publicUrl !== null && {
      hook_attributes: { url: `${publicUrl}/webhook` },
      default_events: APP_EVENTS,
    }),
  };
}

const createdSchema = z.object({
  id: z.number(),
  html_url: z.string(),
  pem: z.string(),
  webhook_secret: z.string().nullable(),
  client_id: z.string(),
  client_secret: z.string(),
});
export type CreatedApp = z.infer<typeof createdSchema>;

/** The code is good for an hour, and for one call. */
export function redeemManifest(apiUrl: string, code: string, signal: AbortSignal): Promise<CreatedApp> {
  return connectAsUser(apiUrl, signal).request('POST /app-manifests/{code}/conversions', { code }, createdSchema);
}
