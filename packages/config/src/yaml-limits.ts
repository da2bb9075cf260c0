// What a small file can make costly: depth, aliases, and keys, which the library would compare each with each.
import { type Document, isAlias, isCollection, isMap, isNode, isPair, isScalar, Lexer, type Node, Parser } from 'yaml';

const MAX_DEPTH = 50;
const MAX_ALIASES = 1000;
const MAX_EXPANDED_SIZE = 1024 * 1024;
/** What a value costs, besides its text. */
const NODE_SIZE = 4;

export type Mistake = [offset: number, message: string];

const TOO_DEEP = `the nesting is too deep. The limit is ${MAX_DEPTH} levels`;

/** Before a document is made, since that recurses. */
export function findDeepNesting(text: string, onNewLine: (offset: number) => void): Mistake | null {
  const parser = new Parser(onNewLine);
  onNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    // The stack also holds the document, and the value that is being read.
    if (parser.stack.length > MAX_DEPTH + 2) return [parser.offset - lexeme.length, TOO_DEEP];
  }
  return null;
}

interface Extent {
  size: number;
  depth: number;
}

/** The first repeated key, or the first alias that passes a limit. */
export function findExcess(document: Document): Mistake | null {
  /** By anchor. Null until its value has ended. */
  const anchors = new Map<string, Extent | null>();
  let mistake: Mistake | null = null;
  let [aliases, added] = [0, 0];
  const refuse = (node: Node, message: string): void => {
    mistake ??= [node.range?.[0] ?? 0, message];
  };

  function measure(node: unknown, level: number): Extent {
    if (isAlias(node)) {
      const extent = anchors.get(node.source);
      if (extent === null) refuse(node, `the alias *${node.source} is inside its own anchor`);
      added += extent?.size ?? 0;
      if (++aliases > MAX_ALIASES) refuse(node, `there are too many aliases. The limit is ${MAX_ALIASES}`);
      if (added > MAX_EXPANDED_SIZE) refuse(node, 'there are too many aliases. Written out, they would be over 1 MiB');
      if (level + (extent?.depth ?? 0) > MAX_DEPTH) refuse(node, TOO_DEEP);
      return extent ?? { size: 0, depth: 0 };
    }
    const extent = { size: NODE_SIZE + (isScalar(node) ? (node.source?.length ?? 0) : 0), depth: 0 };
    const anchor = isNode(node) ? node.anchor : undefined;
    if (anchor) anchors.set(anchor, null);
    const keys = new Set<unknown>();
    for (const item of isCollection(node) ? node.items : []) {
      if (isMap(node) && isPair(item) && isScalar(item.key)) {
        if (keys.has(item.key.value)) refuse(item.key, 'Map keys must be unique');
        keys.add(item.key.value);
      }
      for (const part of isPair(item) ? [item.key, item.value] : [item]) {
        const { size, depth } = measure(part, level + 1);
        extent.size += size;
        extent.depth = Math.max(extent.depth, depth + 1);
      }
    }
    // A value inside it may have taken the anchor's name.
    if (anchor && anchors.get(anchor) === null) anchors.set(anchor, extent);
    return extent;
  }

  measure(document.contents, 0);
  return mistake;
}
