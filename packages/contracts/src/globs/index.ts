export * from './filter.js';
export * from './name-glob.js';
export * from './path-matcher.js';
