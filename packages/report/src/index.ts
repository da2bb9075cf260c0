export { artifactFiles } from './artifact-files.js';
export { formatDuration } from './format-duration.js';
export { formatRatio } from './format-ratio.js';
export { cellCode, codeBlock, escapeText, inlineCode } from './markdown-text.js';
export { renderComment, renderMarkdown } from './render-comment.js';
export { renderFailures, renderRows, renderTerminal, type TerminalOptions } from './render-terminal.js';
export { reproduceCommand } from './reproduce.js';
export { visibleLine } from './visible-text.js';
export { writeZip } from './write-zip.js';
