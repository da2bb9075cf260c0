import { criticalT, judgeLogRatio, mean, STANDARD_RULE, variance } from '@perfbot/stats';

/** The mean of some times, the variance of that mean, and their count. */
export const summaryOf = (times) => ({
  mean: mean(times),
  variance: variance(times) / times.length,
  count: times.length,
});

/** A peer with no verdict of its own gets perfbot's bounds, on Welch's 95% interval of its own samples. */
export function welch(base, head) {
  const [a, b] = [base, head].map((side) => side.variance / side.mean ** 2);
  const degrees = Math.round((a + b) ** 2 / (a ** 2 / (base.count - 1) + b ** 2 / (head.count - 1)));
  const margin = criticalT(Math.min(1000, degrees), 0.05) * Math.sqrt(a + b);
  const logRatio = Math.log(head.mean / base.mean);
  const ends = [logRatio - margin, logRatio + margin];
  return { verdict: judgeLogRatio(ends, STANDARD_RULE), ratio: Math.exp(logRatio), interval: ends.map(Math.exp) };
}
