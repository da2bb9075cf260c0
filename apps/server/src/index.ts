export type { BackfillRequest } from './history/backfill.js';
export { BACKFILL_PATH, operatorToken } from './http/history-routes.js';
export { SERVER_DEFAULTS, type ServerOptions } from './settings.js';
export { type Server, ServerStartError, startServer } from './start-server.js';
