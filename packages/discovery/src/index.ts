export { literalGlob } from './literal-glob.js';
export { isOwnCode, type RepositoryFiles } from './repository-files.js';
export { discoverSuites, type FoundSuite, withDiscoveredSuites, withSuites } from './suites.js';
