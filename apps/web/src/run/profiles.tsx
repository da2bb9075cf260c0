import type { Comparison, Profile, Report } from '@perfbot/contracts';
import type { Job } from '@perfbot/contracts/api';
import { profilesOf, visibleLine, visibleSentence, whyNoFunctions } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Choice } from '../parts/states.js';
import { Name } from '../parts/text.js';
import { filePath } from '../urls.js';
import { CounterTable, FunctionTable } from './profile-tables.js';

type Profiled = { profile: Profile; comparison: Comparison };

export function Profiles({ job, report }: { job: Job; report: Report }): VNode | null {
  const all = profilesOf(report);
  const hasChanged = ({ profile, comparison }: Profiled): boolean =>
    comparison.results.some(({ name, verdict }) => name === profile.name && ['worse', 'better'].includes(verdict));
  const [index, setIndex] = useState(() => Math.max(0, all.findIndex(hasChanged)));
  const chosen = all[index];
  if (!chosen) return null;
  const { profile, comparison } = chosen;
  return (
    <section>
      <header class="bar">
        <h2>Profile {all.length === 1 && <Name text={profile.name} />}</h2>
        {all.length > 1 && (
          <select aria-label="Profiled benchmark" onChange={(event) => setIndex(event.currentTarget.selectedIndex)}>
            {all.map((one, at) => (
              <option key={at} selected={at === index}>
                {visibleLine(one.profile.name)}
                {report.comparisons.length > 1 && ` at ${visibleLine(one.comparison.head.label)}`}
              </option>
            ))}
          </select>
        )}
      </header>
      {profile.functions.length === 0 && profile.graphs.differential && (
        <p class="muted">{whyNoFunctions(profile, comparison)}</p>
      )}
      <div class="profile-tables">
        {profile.functions.length > 0 && <FunctionTable functions={profile.functions} comparison={comparison} />}
        {profile.counters.length > 0 && <CounterTable counters={profile.counters} comparison={comparison} />}
      </div>
      {profile.notes.map((note) => (
        <p key={note} class="muted small">
          {visibleSentence(note)}
        </p>
      ))}
      <FlameGraphs key={index} {...{ job, profile, comparison }} />
    </section>
  );
}

function FlameGraphs({ job, profile, comparison }: { job: Job } & Profiled): VNode | null {
  const labelOf = (role: 'base' | 'head'): string => visibleLine(comparison[role]?.label ?? role);
  const options = (['differential', 'base', 'head'] as const).flatMap((kind): [string, string][] => {
    const path = profile.graphs[kind];
    return path === null ? [] : [[path, kind === 'differential' ? 'Difference' : labelOf(kind)]];
  });
  const [path, setPath] = useState(options[0]?.[0] ?? null);
  if (path === null) return null;
  return (
    <>
      <header class="bar">
        <h3>Flame graph</h3>
        <Choice label="Flame graph" options={options} chosen={path} onChoose={setPath} />
      </header>
      {/* Without allow-same-origin, what is in the frame can't reach this page, its cookies or the API. */}
      <iframe key={path} class="card flame" title="Flame graph" sandbox="allow-scripts" src={filePath(job, path)} />
      <p class="muted small dotted">
        <a href={filePath(job, path)}>Open it alone</a>
        {(['base', 'head'] as const).map((role) => {
          const raw = profile.raw[role];
          return (
            raw && (
              <a key={role} href={filePath(job, raw)} download>
                {labelOf(role)} for speedscope
              </a>
            )
          );
        })}
      </p>
    </>
  );
}
