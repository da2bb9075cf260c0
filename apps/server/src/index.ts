export { SERVER_DEFAULTS, type ServerOptions } from './settings.js';
export { type Server, ServerStartError, startServer } from './start-server.js';
