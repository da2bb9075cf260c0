import { type Estimate, mean, variance } from './summary.js';

/** The mean with its t interval, for when there are too few values to rank. */
export function studentEstimate(values: number[], errorRate: number): Estimate {
  const value = mean(values);
  if (values.length < 2) return { value, interval: [-Infinity, Infinity] };
  const margin = criticalT(values.length - 1, errorRate) * Math.sqrt(variance(values) / values.length);
  return { value, interval: [value - margin, value + margin] };
}

/** The t whose two tails hold `errorRate`, by bisection on the angle atan(t / sqrt(degrees)). */
export function criticalT(degrees: number, errorRate: number): number {
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < 60; step++) {
    const angle = (low + high) / 2;
    if (centralMass(degrees, angle) < 1 - errorRate) low = angle;
    else high = angle;
  }
  return Math.sqrt(degrees) * Math.tan(high);
}

/** The chance of |T| < t, which is a finite series for whole degrees of freedom. */
function centralMass(degrees: number, angle: number): number {
  const odd = degrees % 2;
  const cosine = Math.cos(angle);
  let series = 0;
  for (let power = odd, term = cosine ** odd; power <= degrees - 2; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}
