export { type HistogramInput, histogramSvg, histogramText } from './charts/histogram.js';
export { type HistoryInput, historyChartSvg, historyText } from './charts/history-chart.js';
export type { Change, Check } from './detect/change.js';
export { detectChanges, noiseOf } from './detect/detect-changes.js';
export { readSeries } from './files/read-document.js';
export { TABLE_LIMITS, type Table } from './files/read-table.js';
export { formatShare } from './format-change.js';
