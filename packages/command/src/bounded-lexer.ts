import { Lexer, type Token, Tokenizer, type Tokens, type TokensList } from 'marked';

/** How many lists and quotes deep the lexer looks. */
export const DEEPEST_NESTING = 6;
/** How many lines inside lists and quotes are lexed in all, counting a line again at each level. */
const NESTED_LINES = 2_000;

/** One run of quoted lines, and the unquoted ones that may continue it lazily. */
const QUOTE_AND_SEQUEL = /^(?: {0,3}>.*(?:\n|$))+(?:(?! {0,3}>).+(?:\n|$))*/;

/**
 * Markdown's blocks, in time linear in the source. As it comes, marked recurses once a level and rereads lines at
 * each. Here there is no inline pass, and a list item or quote is entered only if it holds `sought`, within a budget.
 * One that is not entered has no tokens. The source keeps its structure, not its exact white space.
 */
export function lexBlocks(source: string, sought: string): Token[] {
  const squeezed = source
    .replace(/[\u2028\u2029]/g, '\u00a0')
    .replace(/([ \t]{40})[ \t]+/g, '$1')
    .replace(/[ \t]+$/gm, '')
    .replace(/\n{3,}/g, '\n\n');
  return new BoundedLexer(sought).blockTokens(squeezed);
}

class BoundedLexer extends Lexer {
  #depth = 0;
  #linesLeft = NESTED_LINES;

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
    if (this.#depth > DEEPEST_NESTING || this.#linesLeft < 0) return false;
    if (!this.state.inBlockquote && !source.includes(this.sought)) return false;
    this.#linesLeft -= source.split('\n').length;
    return this.#linesLeft >= 0;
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
    if (quote.includes(this.sought)) return super.blockquote(quote);
    const raw = this.rules.block.blockquote.exec(quote)?.[0] ?? quote;
    return { type: 'blockquote', raw, text: '', tokens: [] };
  }

  /** Looking ahead for an underline is quadratic, and a line above `---` is still a line of text. */
  override lheading(): undefined {
    return undefined;
  }
}
