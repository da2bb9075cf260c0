export { artifactFiles } from './artifact-files.js';
export { formatDuration } from './format-duration.js';
export { formatRatio } from './format-ratio.js';
export { cellCode, codeBlock, escapeText, inlineCode } from './markdown-text.js';
export { renderComment, renderMarkdown } from './render-comment.js';
export { renderTerminal } from './render-terminal.js';
export { reproduceCommand } from './reproduce.js';
export { writeZip } from './write-zip.js';
