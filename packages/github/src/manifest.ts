// What the App needs, and GitHub's flow for making one from a manifest.
import { z } from 'zod';
import { clientFor } from './connect.js';
import { Connection } from './connection.js';
import { GitHubError } from './github-error.js';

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

export function manifestOf({
  name,
  homepage,
  publicUrl,
  redirectUrl,
  callbackUrl,
  readsTeams,
  isPublic,
}: NewApp): object {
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
  const connection = new Connection(async () => new (clientFor(apiUrl, signal))(), 'user');
  return connection.request('POST /app-manifests/{code}/conversions', { code }, createdSchema);
}

/** GitHub hides a private App from a caller with no token. False too where it answers no such caller. */
export async function isPrivateApp(apiUrl: string, app_slug: string, signal: AbortSignal): Promise<boolean> {
  const connection = new Connection(async () => new (clientFor(apiUrl, signal))(), 'user');
  return connection.request('GET /apps/{app_slug}', { app_slug }, z.unknown()).then(
    () => false,
    (error: unknown) => error instanceof GitHubError && error.status === 404,
  );
}
