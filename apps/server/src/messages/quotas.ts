import { counted, example } from '@perfbot/bot';
import { formatDuration } from '@perfbot/report';
import type { ServerSettings } from '../settings.js';

export function tooManyJobs({ jobsPerUser, name }: ServerSettings, unfinished: number, wanted: number): string {
  return (
    `Nothing was run: the limit is ${counted(jobsPerUser, 'job')} queued or running for each person. You have ` +
    `${unfinished}, and this would add ${wanted}. Wait for some to finish, or use ${example(name, 'cancel')}.`
  );
}

export function tooManyRuns({ runsPerUserPerDay }: ServerSettings, secondsToWait: number): string {
  return (
    `Nothing was run: the limit is ${counted(runsPerUserPerDay, 'run')} in 24 hours for each person. ` +
    `You can start another in ${formatDuration(secondsToWait)}.`
  );
}

export function goingQuiet(replies: number): string {
  return (
    `I have answered you ${replies} times here with no run in between. In case you are a bot, I will only react ` +
    'to your commands in this thread until one starts a run, or a day has passed.'
  );
}

export function quotasText({ jobsPerUser, runsPerUserPerDay }: ServerSettings): string {
  return `Each person may have ${counted(jobsPerUser, 'job')} queued or running, and start ${counted(runsPerUserPerDay, 'run')} in 24 hours.`;
}
