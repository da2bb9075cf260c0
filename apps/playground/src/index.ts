export type { Repository } from './handles/repository.js';
export type { PullRequest, Thread } from './handles/thread.js';
export { type Playground, startPlayground } from './start-playground.js';
export type * from './types.js';
