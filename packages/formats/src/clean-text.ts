const ESC = '\x1b';
const BELL = '\x07';
// Colours and cursor moves, titles and links, and character sets. Node's own pattern overflows on a very long one.
const TERMINAL_CODE = new RegExp(
  `${ESC}(?:\\[[0-?]{0,64}[ -/]?[@-~]|\\][^${BELL}${ESC}\n]{0,2048}(?:${BELL}|${ESC}\\\\)|[()][A-Z0-9])`,
  'g',
);

// What GitHub Actions puts before each line of a downloaded log.
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z ?/gm;

/** The text without what terminals, editors and CI systems add to it. */
export function cleanText(text: string): string {
  // Files that were joined have a byte-order mark each. A lone CR redraws a line, and so starts one.
  return text
    .replace(TERMINAL_CODE, '')
    .replaceAll('\ufeff', '')
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replace(TIMESTAMP, '');
}
