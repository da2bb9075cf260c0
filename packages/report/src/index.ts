export { type ArtifactInput, artifactFiles } from './artifact-files.js';
export type { CommentContext } from './comment-context.js';
export { renderCsv } from './csv.js';
export { formatDuration } from './format-duration.js';
export { cellCode, codeBlock, escapeText, inlineCode } from './markdown-text.js';
export { renderComment, renderMarkdown } from './render-comment.js';
export { renderTerminal, type TerminalOptions } from './render-terminal.js';
export { reproduceCommand } from './reproduce.js';
export { writeZip } from './write-zip.js';
