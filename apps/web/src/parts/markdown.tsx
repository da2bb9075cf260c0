import { visibleBlock } from '@perfbot/report/wording';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, VNode } from 'preact';

/** The bot's own Markdown, built as elements, so that nothing in it is ever read as HTML. */
export function Markdown({ text }: { text: string }): VNode {
  return <div class="prose">{show(Lexer.lex(text))}</div>;
}

function show(tokens: Token[] = []): ComponentChildren {
  return (tokens as MarkedToken[]).map(showToken);
}

function showToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
      return <p>{show(token.tokens)}</p>;
    case 'strong':
      return <strong>{show(token.tokens)}</strong>;
    case 'codespan':
      return <code>{visibleBlock(token.text)}</code>;
    case 'code':
      return <pre>{visibleBlock(token.text)}</pre>;
    case 'link':
      return /^https?:/.test(token.href) ? <a href={token.href}>{show(token.tokens)}</a> : show(token.tokens);
    case 'list':
      return <ul>{token.items.map(showToken)}</ul>;
    case 'list_item':
      return <li>{show(token.tokens)}</li>;
    case 'table':
      return (
        <table>
          <thead>{showRow(token.header)}</thead>
          <tbody>{token.rows.map(showRow)}</tbody>
        </table>
      );
    default:
      return 'tokens' in token && token.tokens ? show(token.tokens) : 'text' in token && token.text;
  }
}

function showRow(cells: Tokens.TableCell[]): VNode {
  return <tr>{cells.map(({ header, tokens }) => (header ? <th>{show(tokens)}</th> : <td>{show(tokens)}</td>))}</tr>;
}
