export { type CheckIdentity, type CheckState, type Conclusion, MAX_SUMMARY_BYTES } from './check-writer.js';
export { connectGitHub, connectSignIn, connectTokenHolder, type GitHubSettings } from './connect.js';
export { decodeEvents, type GitHubEvent, type IssueChange, isOfInterest, type Posting } from './events.js';
export type { GitHub } from './github.js';
export { GitHubApp } from './github-app.js';
export { GitHubError } from './github-error.js';
export { forEachInTurns } from './in-turns.js';
export { APP_EVENTS, APP_PERMISSIONS, type CreatedApp, isPrivateApp, manifestOf, redeemManifest } from './manifest.js';
export * from './model.js';
export type { News, NewsReader } from './news-reader.js';
export type { RepositoryReader } from './repository-reader.js';
export { type IssueText, MAX_BODY_BYTES, type Written } from './thread-writer.js';
export type { Installing, PullChange, Push, RerunRequest } from './trigger-events.js';
export type {
  ClientCredentials,
  SignedInUser,
  SignInAttempt,
  TokenHolder,
  UserAuthorization,
} from './user-authorization.js';
export { MAX_PAYLOAD_BYTES, openWebhook } from './webhook-payload.js';
