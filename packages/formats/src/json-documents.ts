import { excerpt } from './format-error.js';
import { LIMITS } from './limits.js';

export interface JsonDocuments {
  documents: unknown[];
  /** Why the search stopped before the end of the text. */
  problem: string | null;
}

// At the start of a line, and unlike a build tool's `[INFO]` or `[1/4]`.
const OPENING = /^[ \t]*(?=\{\s*(?:"|$(?!\n))|\[\s*(?:[{\]]|$(?!\n)))/gm;
const NEXT_ON_THE_LINE = /[ \t]*(?=\{\s*"|\[\s*\{)/y;
// A bracket, a string's start, or what Python, C++ and MSVC write for a number that JSON lacks.
const TOKEN = /["[\]{}]|[-+]?\b(?:nan(?:\(ind\))?|inf(?:inity)?)(?!\w)/gi;

/** The JSON documents in a text, whatever a build tool printed around them. */
export function findJsonDocuments(text: string, keepsNan = false): JsonDocuments {
  try {
    return { documents: [JSON.parse(text)], problem: null };
  } catch {
    return search(text, keepsNan);
  }
}

function search(text: string, keepsNan: boolean): JsonDocuments {
  const documents: unknown[] = [];
  let start = matchEnd(OPENING, text, 0);
  while (start !== null) {
    if (documents.length === LIMITS.lines) {
      return { documents, problem: `The limit is ${LIMITS.lines.toLocaleString('en')} JSON documents.` };
    }
    const found = documentAt(text, start, keepsNan);
    if (!found) {
      const problem = `The JSON that starts on line ${lineAt(text, start)} is cut off: the file ends before it closes.`;
      return { documents, problem };
    }
    try {
      documents.push(JSON.parse(found.json));
    } catch (error) {
      return { documents, problem: syntaxProblem((error as Error).message, found.json, lineAt(text, start)) };
    }
    start = matchEnd(NEXT_ON_THE_LINE, text, found.end) ?? matchEnd(OPENING, text, found.end);
  }
  return { documents, problem: null };
}

function matchEnd(pattern: RegExp, text: string, from: number): number | null {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : null;
}

/** Up to the bracket that closes the first, with null or text for each NaN and infinity. Null if none does. */
function documentAt(text: string, start: number, keepsNan: boolean): { json: string; end: number } | null {
  let json = '';
  let copied = start;
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '"') {
      TOKEN.lastIndex = stringEnd(text, TOKEN.lastIndex);
    } else if (token === '{' || token === '[') {
      depth++;
    } else if (token === '}' || token === ']') {
      if (--depth === 0) return { json: json + text.slice(copied, TOKEN.lastIndex), end: TOKEN.lastIndex };
    } else {
      json += `${text.slice(copied, match.index)}${keepsNan ? `"${token}"` : 'null'}`;
      copied = TOKEN.lastIndex;
    }
  }
  return null;
}

/** A string can't span lines, so a stray quote spoils only its own line and is reported there. */
function stringEnd(text: string, from: number): number {
  let index = from;
  while (index < text.length && text[index] !== '"' && text[index] !== '\n') index += text[index] === '\\' ? 2 : 1;
  return index + 1;
}

function syntaxProblem(message: string, json: string, firstLine: number): string {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position === undefined) return `The JSON that starts on line ${firstLine} is not valid: ${excerpt(message)}`;
  const index = Number(position);
  const from = Math.max(json.lastIndexOf('\n', index - 1) + 1, index - 60);
  const [near = ''] = json.slice(from, index + 30).split('\n');
  return `The JSON is not valid on line ${firstLine + lineAt(json, index) - 1}: ${near.trim()}`;
}

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
