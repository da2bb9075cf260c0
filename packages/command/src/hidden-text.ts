export interface TextBlock {
  text: string;
  isHtml: boolean;
}

const OPENER = /\\[\\`<]|`+|<!--|<(pre|code|samp|kbd|tt|blockquote|script|style|textarea)(?=[\s>])/gi;
/** Stands for what was cut, so that the text after it does not seem to start a line. */
const CUT = '…';

/**
 * Each block's text without its code spans, HTML comments, and HTML code and quotes, all of which may span lines.
 * What an HTML block leaves open goes on into the blocks after it.
 */
export function withoutHiddenText(blocks: readonly TextBlock[]): string[] {
  let leftOpen: string | undefined;
  return blocks.map(({ text, isHtml }) => {
    if (leftOpen === undefined && !/[`<]/.test(text)) return text;
    const find = closerFinder(text);
    let at = leftOpen === undefined ? 0 : find(leftOpen, 0);
    if (at === undefined) return '';
    let visible = leftOpen === undefined ? '' : CUT;
    leftOpen = undefined;

    OPENER.lastIndex = at;
    for (let match = OPENER.exec(text); match; match = OPENER.exec(text)) {
      const [opener, element] = match;
      if (opener.startsWith('\\')) continue;
      const closer = element ? `</${element.toLowerCase()}>` : opener === '<!--' ? '-->' : opener;
      const end = find(closer, opener === '<!--' ? match.index + 2 : OPENER.lastIndex);
      if (end !== undefined) {
        visible += text.slice(at, match.index) + CUT;
        at = end;
        OPENER.lastIndex = end;
      } else if (isHtml && !/^``?$/.test(opener)) {
        leftOpen = opener.startsWith('`') ? undefined : closer;
        return visible + text.slice(at, match.index);
      }
    }
    return visible + text.slice(at);
  });
}

/** Gives the end of the first such closer from a position on. Positions only grow, so all calls together are linear. */
function closerFinder(text: string): (closer: string, from: number) => number | undefined {
  const starts = new Map<string, number[]>();
  for (const match of [...text.matchAll(/`+|-->|<\/[a-z]{2,10}>/gi)].reverse()) {
    const closer = match[0].toLowerCase();
    const positions = starts.get(closer);
    if (positions) positions.push(match.index);
    else starts.set(closer, [match.index]);
  }
  return (closer, from) => {
    const positions = starts.get(closer) ?? [];
    let start = positions.pop();
    while (start !== undefined && start < from) start = positions.pop();
    return start === undefined ? undefined : start + closer.length;
  };
}
