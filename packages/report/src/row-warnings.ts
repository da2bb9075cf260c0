import type { Result } from '@perfbot/contracts';
import type { Row } from './rows.js';

export interface RowWarnings {
  /** Each sentence once, in the order in which the rows first need it. Their numbers count from 1. */
  sentences: string[];
  marksOf(result: Result): number[];
}

export function numberWarnings(rows: Row[]): RowWarnings {
  const sentences = [...new Set(rows.flatMap(({ result }) => result.warnings))];
  const numbers = new Map(sentences.map((sentence, index) => [sentence, index + 1]));
  return {
    sentences,
    marksOf: ({ warnings }) =>
      [...new Set(warnings)].flatMap((warning) => numbers.get(warning) ?? []).sort((a, b) => a - b),
  };
}
