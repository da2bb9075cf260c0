import type { Report } from '@perfbot/contracts';
import type { Job } from '@perfbot/contracts/api';
import {
  capitalize,
  environmentFacts,
  failureTitle,
  groupFailures,
  logSentences,
  plural,
  visibleSentence,
} from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { CodeBlock } from '../parts/scroller.js';
import { PLAIN } from '../parts/text.js';
import { Profiles } from './profiles.js';
import { ResultsTable } from './results-table.js';

const MAX_FAILURES = 10;

export function Findings({ job, report }: { job: Job; report: Report }): VNode {
  const failures = useMemo(() => groupFailures(report), [report]);
  return (
    <>
      {failures.slice(0, MAX_FAILURES).map((group, index) => (
        <section key={index} class="notice bad">
          <h3>{capitalize(failureTitle(group, PLAIN))}</h3>
          <p>{visibleSentence(group.failure.message)}</p>
          {group.failure.excerpt && <CodeBlock label="Output" text={group.failure.excerpt} />}
        </section>
      ))}
      {failures.length > MAX_FAILURES && (
        <p class="notice bad">And {plural(failures.length - MAX_FAILURES, 'other failure')}, each in its row below.</p>
      )}
      {report.warnings.map((warning) => (
        <p key={warning} class="notice warn">
          {visibleSentence(warning)}
        </p>
      ))}
      {report.comparisons.some(({ results }) => results.length > 0) && <ResultsTable job={job} report={report} />}
      {logSentences(report, PLAIN).map((sentence) => (
        <p key={sentence} class="muted small">
          {sentence}
        </p>
      ))}
      <Profiles job={job} report={report} />
    </>
  );
}

export function Environment({ report }: { report: Report }): VNode {
  return (
    <section>
      <header class="bar">
        <h2>Environment</h2>
      </header>
      <dl class="card facts">
        {environmentFacts(report, PLAIN).map(({ label, text }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
