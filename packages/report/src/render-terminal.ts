import type { Report } from '@perfbot/results';
import { renderCsv } from './csv.js';
import { visibleBlock } from './visible-text.js';

export interface TerminalOptions {
  color: boolean;
  columns: number;
}

export function renderTerminal(report: Report, _options: TerminalOptions): string {
  return visibleBlock(renderCsv(report));
}
