export type { Config } from './config.js';
export { CONFIG_PATH, ConfigError, MAX_CONFIG_BYTES, parseConfig } from './parse-config.js';
