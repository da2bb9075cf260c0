import { type Outcome, resultsOf } from '@perfbot/contracts';

// Installation tokens have grown past forty characters, and now hold dots, dashes and underscores.
const GITHUB_TOKEN = /\b(?:gh[opsur]_|github_pat_)[\w.-]{20,}/g;
/** A worker's or a machine's token, and the credentials in an address. */
const OTHER_SECRETS = /\bpb[mw]_[\w-]{20,}|(?<=:\/\/)[^\s/@:]{0,200}:[^\s/@]{1,500}(?=@)/g;

export const maskSecrets = (text: string): string => text.replace(GITHUB_TOKEN, '***').replace(OTHER_SECRETS, '***');

/** Wherever else a program's output is quoted. */
export function maskOutcome({ report, files }: Outcome): void {
  for (const failure of [...report.failures, ...resultsOf(report).flatMap(({ failure }) => failure ?? [])]) {
    [failure.message, failure.excerpt] = [maskSecrets(failure.message), maskSecrets(failure.excerpt)];
  }
  for (const [path, content] of Object.entries(files)) {
    if (path.startsWith('logs/') && typeof content === 'string') files[path] = maskSecrets(content);
  }
}
