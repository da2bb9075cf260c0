/** Null when there is none: from zero, or across it. */
export function ratioOf(before: number, after: number): number | null {
  const ratio = after / before;
  return Number.isFinite(ratio) && ratio >= 0 ? Math.abs(ratio) : null;
}

export function formatShare(share: number): string {
  if (share > 1e6) return 'over 100,000,000%';
  const percent = 100 * share;
  return `${percent.toFixed(percent >= 100 ? 0 : percent >= 1 || percent === 0 ? 1 : 2)}%`;
}

/** The sign says whether the value rose or fell, also below zero. */
export function formatChange(before: number, after: number): string {
  const ratio = ratioOf(before, after);
  if (ratio === null || ratio > 1e6) return after > before ? 'up' : after < before ? 'down' : 'same';
  return `${after < before ? '-' : '+'}${formatShare(Math.abs(ratio - 1))}`;
}
