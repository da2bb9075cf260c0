import fc from 'fast-check';
import { reportOf, thrown, timed, unpaired } from './reports.js';

const PIECES = [
  ...'|\\`<>*_~$#@[]()!&:;-+=/"\' \n\r\t\0\x1b\x07\x9b\u202e\u2066\u2028\ufeffa1é漢😀',
  ...['\ud800', '```', '\\|', '\\\\|', '\n\n', '\n# ', '\n---\n', '\n    ', '1. ', '`'.repeat(300), '\x1b[2J'],
  ...['@stranger', '\n@perfbot run\n', '\n/close\n', '#123', 'GH-12', 'deadbee1', ':tada:', '$x$', '&lt;', '&#64;a'],
  ...['https://a.example', 'www.a.example', 'a@b.example', '[a](b)', '![a](b)', '[^1]', '<img src=x>', '<!--', '-->'],
  ...['</details>', '</table>', '</code>', '\x1b]8;;https://a.example\x07', '[!NOTE]'],
];

export const hostileText = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(''));

/** A report with `text` in every place that can hold text. */
export function reportSaying(text: string) {
  const base = { commit: text, label: text };
  const head = { commit: `${text}2`, label: `${text}2` };
  const failure = { ...thrown, sides: [head], message: text, excerpt: text };
  const results = [
    { ...timed(text, 10, 2, 'worse'), warnings: [text] },
    { ...timed(text, 10, 2, 'worse'), metric: text, unit: text },
    { ...unpaired(text, 10, null, 'failed'), failure },
    ...Array.from({ length: 9 }, (_, index) => timed(text + index, 10, 1, 'same')),
  ];
  const machine = { ...reportOf([]).machine, architecture: text, cpu: text, kernel: text, system: text, image: text };
  return reportOf([], {
    machine,
    runtime: [text],
    suite: { name: text, params: { [text]: text }, source: { repository: text, commit: text }, sharedFiles: [text] },
    comparisons: [{ base, head, results, logs: [{ name: text, added: 1, removed: 2, unchanged: 3, file: text }] }],
    failures: [{ ...failure, step: 'build' }],
    warnings: [text],
  });
}
