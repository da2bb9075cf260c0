export { type CheckIdentity, type CheckState, type Conclusion, MAX_SUMMARY_BYTES } from './check-writer.js';
export { decodeEvents, type GitHubEvent, type IssueChange, isOfInterest, type Posting } from './events.js';
export { connectGitHub, type GitHubApp, type GitHubSettings } from './github-app.js';
export { GitHubError } from './github-error.js';
export * from './model.js';
export type { RepositoryReader } from './repository-reader.js';
export { type IssueText, MAX_BODY_BYTES, type Written } from './thread-writer.js';
export type { Installing, PullChange, Push, RerunRequest } from './trigger-events.js';
export { MAX_PAYLOAD_BYTES, openWebhook } from './webhook-payload.js';
