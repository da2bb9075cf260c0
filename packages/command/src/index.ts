export { type Action, type Command, emptyCommand, type Language, type Snippet } from './command.js';
export { formatCommand } from './format-command.js';
export { LIMITS } from './limits.js';
export { nearest } from './nearest.js';
export { type ParsedComment, type ParseOptions, parseComment } from './parse-comment.js';
export type { Phrase } from './phrases.js';
export { applyRerun } from './rerun.js';
export { ARCHITECTURES, CLOUDS, CPU_FAMILIES, isReleaseTag, MAKERS, SYSTEMS } from './tags.js';
export { formatTarget } from './target.js';
