import { Lexer, type Token, Tokenizer, type Tokens, type TokensList } from 'marked';
import { LIMITS } from './limits.js';
import { outline } from './outline.js';

/** One run of quoted lines, and the unquoted ones that may continue it lazily. */
const QUOTE_AND_SEQUEL = /^(?: {0,3}>.*(?:\n|$))+(?:(?! {0,3}>).+(?:\n|$))*/;

/**
 * Markdown's blocks, in bounded time. As it comes, marked recurses once a level and rereads the lines at each.
 * Here there is no inline pass, a list item or quote has tokens only if it holds `sought`, and there is one
 * allowance of lines for the top level and one for all below it. `isWhole` is false when either ran out.
 */
export function lexBlocks(source: string, sought: string): { tokens: Token[]; isWhole: boolean } {
  const lines = outline(source, sought, LIMITS.markupLines);
  const lexer = new BoundedLexer(sought);
  const tokens = lexer.blockTokens(lines.slice(0, LIMITS.markupLines).join('\n'));
  return { tokens, isWhole: lines.length <= LIMITS.markupLines && lexer.nestedLinesLeft >= 0 };
}

class BoundedLexer extends Lexer {
  nestedLinesLeft: number = LIMITS.markupLines;
  #depth = 0;

  constructor(private readonly sought: string) {
    // Without GitHub's extensions a table is a paragraph, and its cells are never split.
    super({ gfm: false, tokenizer: new BoundedTokenizer(sought) });
  }

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): Token[];
  override blockTokens(source: string, tokens?: TokensList, clipped?: boolean): TokensList;
  override blockTokens(source: string, tokens: Token[] = [], clipped = false): Token[] {
    if (this.#depth > 0 && !this.#enters(source)) {
      // marked leaves it to the nested call to restore this.
      this.state.top = true;
      return tokens;
    }
    this.#depth++;
    super.blockTokens(source, tokens, clipped);
    this.#depth--;
    return tokens;
  }

  #enters(source: string): boolean {
    if (this.#depth > LIMITS.nesting || this.nestedLinesLeft < 0) return false;
    if (!this.state.inBlockquote && !source.includes(this.sought)) return false;
    this.nestedLinesLeft -= source.split('\n').length;
    return this.nestedLinesLeft >= 0;
  }
}

class BoundedTokenizer extends Tokenizer {
  constructor(private readonly sought: string) {
    super();
  }

  /** A quote's inside matters only for where it ends: an unquoted line continues its paragraph, but not its code. */
  override blockquote(source: string): Tokens.Blockquote | undefined {
    const quote = QUOTE_AND_SEQUEL.exec(source)?.[0];
    if (quote === undefined) return undefined;
    if (this.lexer.state.inBlockquote || quote.includes(this.sought)) return super.blockquote(quote);
    const raw = this.rules.block.blockquote.exec(quote)?.[0] ?? quote;
    return { type: 'blockquote', raw, text: '', tokens: [] };
  }

  /** In a list item marked looks ahead for an underline from every line, which is quadratic. */
  override lheading(source: string): Tokens.Heading | undefined {
    return this.lexer.state.top ? super.lheading(source) : undefined;
  }
}
