import {
  APP_EVENTS,
  APP_PERMISSIONS,
  connectGitHub,
  fullName,
  type GitHub,
  GitHubApp,
  GitHubError,
} from '@perfbot/github';
import type { ServerSettings } from '../service-settings.js';
import { type Finding, only } from './check.js';

export async function checkGitHub(settings: ServerSettings): Promise<Finding[]> {
  const github = connectGitHub(settings.github, new AbortController().signal, () => {});
  const isApp = github instanceof GitHubApp;
  try {
    const findings = await (isApp ? checkApp(github, settings) : checkToken(github, settings));
    return [...only('ok', `The bot writes as ${await github.login()}.`), ...findings];
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    const credentials = isApp ? "PERFBOT_APP_ID, PERFBOT_PRIVATE_KEY_FILE and this machine's clock" : 'PERFBOT_TOKEN';
    return only('failed', `${error.message}\nCheck ${error.status === 401 ? credentials : 'PERFBOT_GITHUB_API_URL'}.`);
  }
}

async function checkApp(github: GitHubApp, settings: ServerSettings): Promise<Finding[]> {
  const { owners, allow, deny, pollSeconds, publicUrl } = settings;
  const { url, permissions, events, webhookUrl } = await github.describe();
  const findings: Finding[] = [];
  const needed = {
    ...APP_PERMISSIONS,
    ...([...allow, ...deny].some((one) => one.includes('/')) && { members: 'read' }),
  };
  const lacking = (granted: Record<string, string>): string[] =>
    Object.entries(needed)
      .filter(([name, level]) => granted[name] !== level && granted[name] !== 'write')
      .map(([name, level]) => `${name}: ${level}`);

  for (const permission of lacking(permissions)) {
    const status = permission.startsWith('checks') ? 'warning' : 'failed';
    findings.push({ status, message: `The App lacks the permission ${permission}. Grant it in the App's settings.` });
  }
  const spare = Object.keys(permissions).filter((name) => !(name in needed) && name !== 'members');
  if (permissions.contents === 'write') spare.push('contents: write');
  if (spare.length > 0)
    findings.push(...only('warning', `The App has more than it needs. Take away ${spare.join(', ')}.`));

  if (pollSeconds === null) {
    const unheard = APP_EVENTS.filter((event) => !events.includes(event) && !event.startsWith('check_'));
    if (unheard.length > 0)
      findings.push(...only('failed', `Subscribe the App to these events: ${unheard.join(', ')}.`));
    if (webhookUrl !== `${publicUrl}/webhook`)
      findings.push(
        ...only('warning', `The App's webhooks go to ${webhookUrl || 'no address'}. Set that to ${publicUrl}/webhook.`),
      );
  }

  const missing = new Set(owners.map((owner) => owner.toLowerCase()));
  for await (const installation of github.installations()) {
    if (!missing.delete(installation.owner.toLowerCase()) && !owners.includes('*')) continue;
    missing.delete('*');
    if (lacking(installation.permissions).length > lacking(permissions).length)
      findings.push(...only('failed', `An owner of ${installation.owner} must accept the App's new permissions.`));
  }
  for (const owner of missing)
    findings.push(...only('failed', `The App is not installed for ${owner}. Install it: ${url}/installations/new`));
  return findings;
}

async function checkToken(github: GitHub, { github: settings }: ServerSettings): Promise<Finding[]> {
  const findings: Finding[] = [];
  const login = await github.login();
  for (const listed of 'repositories' in settings ? settings.repositories : []) {
    const repository = await github.findRepository(listed.owner, listed.name);
    const fail = (message: string): number =>
      findings.push({ status: 'failed', message: `${fullName(listed)}: ${message}` });
    const orNo = (error: unknown): false =>
      error instanceof GitHubError && error.status === 403 ? false : raise(error);
    if (!repository) fail("The token can't see it. Give the token that repository.");
    else if (!(await github.reader(repository).canWrite(login).catch(orNo)))
      fail(`${login} needs write access, to learn who else has it.`);
    else await github.createFetchToken(repository, []).catch((error: Error) => fail(error.message));
  }
  return findings;
}

function raise(error: unknown): never {
  throw error;
}
