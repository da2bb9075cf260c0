export const API_ROOT = '/api/v1';

/** All are read with GET. They are apart from the schemas, so that a browser can have them without zod. */
export const PATHS = {
  getRun: '/runs/{link}',
  getReport: '/jobs/{link}/report',
  getDistribution: '/jobs/{link}/distribution',
  getLog: '/jobs/{link}/log',
  listFiles: '/jobs/{link}/files',
  getQueue: '/queue',
  listRepositories: '/repos',
  listRuns: '/repos/{owner}/{name}/runs',
  listRegressions: '/repos/{owner}/{name}/regressions',
  listCharts: '/repos/{owner}/{name}/history',
  getChart: '/repos/{owner}/{name}/history/{id}',
};

export type Operation = keyof typeof PATHS;
