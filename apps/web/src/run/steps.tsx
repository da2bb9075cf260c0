import type { Job, Step } from '@perfbot/contracts/api';
import type { VNode } from 'preact';

/** Each side is fetched and then built, so those two are one stage here. So are timing and profiling. */
const STAGES = ['Queue', 'Prepare', 'Build', 'Compile', 'Measure', 'Report'];
const STAGE_OF_STEP: Record<Step, number> = {
  prepare: 1,
  fetch: 2,
  build: 2,
  compile: 3,
  measure: 4,
  profile: 4,
  upload: 5,
};

type Standing = 'done' | 'current' | 'failed' | 'stopped' | 'ahead';

/** The stage that the job has reached, and how it stands there. */
function reached({ state, progress, attempt, headline, stoppedAt }: Job): [number, Standing] {
  if (state === 'queued') return [0, 'current'];
  if (state === 'running') return [STAGE_OF_STEP[progress?.step ?? 'prepare'], 'current'];
  if (state === 'done') return [STAGES.length, 'done'];
  // With a report and no step at fault, it is a benchmark that failed.
  const step = stoppedAt ?? (headline === null ? 'prepare' : 'measure');
  return [attempt === 0 ? 0 : STAGE_OF_STEP[step], state === 'failed' ? 'failed' : 'stopped'];
}

export function Steps({ job }: { job: Job }): VNode {
  const [place, there] = reached(job);
  return (
    <ol class="steps" aria-label="Steps">
      {STAGES.map((name, index) => {
        const standing = index < place ? 'done' : index === place ? there : 'ahead';
        return (
          <li key={name} class={standing} aria-current={standing === 'current' && 'step'}>
            {name}
            {standing !== 'ahead' && <span class="unseen">: {standing}</span>}
          </li>
        );
      })}
    </ol>
  );
}
