import type { Repository } from '@perfbot/contracts/api';
import { type CellStyle, visibleLine, visibleSentence } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { commitUrl } from '../urls.js';

/** Text needs no escaping here: it only ever becomes a text node. */
export const PLAIN: CellStyle = { name: visibleLine, sentence: visibleSentence, verdict: String, marks: () => '' };

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
];

/** What a user named, with nothing invisible in it, and with no hold on the direction of the text around it. */
export function Name({ text }: { text: string }): VNode {
  return <bdi class="name">{visibleLine(text)}</bdi>;
}

export function Commit({ repository, commit }: { repository: Repository; commit: string }): VNode {
  const href = commitUrl(repository, commit);
  if (href === null) return <Name text={commit} />;
  return (
    <a class="name" href={href}>
      {commit.slice(0, 7)}
    </a>
  );
}

export function formatDate(at: string): string {
  return new Date(at).toLocaleDateString('en', { dateStyle: 'medium' });
}

export function Ago({ at }: { at: string }): VNode {
  const seconds = Math.max(0, (Date.now() - Date.parse(at)) / 1000);
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? ['second', 1];
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), size === 1 ? 1000 : 20_000);
    return () => clearInterval(timer);
  }, [size]);
  const relative = new Intl.RelativeTimeFormat('en').format(-Math.floor(seconds / size), unit);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {seconds < 5 ? 'just now' : seconds > 30 * 86_400 ? formatDate(at) : relative}
    </time>
  );
}

/** Such as `+12%`, or `×4.1` where a percentage is hard to read. */
export function formatChange(ratio: number): string {
  if (ratio >= 2) return `×${ratio.toFixed(ratio < 10 ? 1 : 0)}`;
  const percent = Math.abs(ratio - 1) * 100;
  return `${ratio < 1 ? '−' : '+'}${percent >= 10 ? percent.toFixed(0) : percent.toPrecision(2)}%`;
}
