import {
  APP_EVENTS,
  APP_PERMISSIONS,
  connectGitHub,
  fullName,
  type GitHub,
  GitHubApp,
  GitHubError,
  isPrivateApp,
} from '@perfbot/github';
import type { ServerSettings } from '../service-settings.js';
import { type Finding, only } from './check.js';

const OPEN_LINKS = "Whoever has the link of a private repository's run can read its log and zip.";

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
  const { owners, allow, deny, pollSeconds, publicUrl, signIn } = settings;
  const { url, permissions, events, webhookUrl } = await github.describe();
  const findings: Finding[] = [];
  const lacking = (granted: Record<string, string>): string[] =>
    Object.entries(APP_PERMISSIONS)
      .filter(([name, level]) => granted[name] !== level && granted[name] !== 'write')
      .map(([name, level]) => `${name}: ${level}`);

  for (const permission of lacking(permissions)) {
    const status = permission.startsWith('checks') ? 'warning' : 'failed';
    findings.push({ status, message: `The App lacks the permission ${permission}. Grant it in the App's settings.` });
  }
  const spare = Object.keys(permissions).filter((name) => !(name in APP_PERMISSIONS) && name !== 'members');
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
  const listsTeams = [...allow, ...deny].some((one) => one.includes('/'));
  for await (const { owner, isOrganization, permissions: accepted } of github.installations()) {
    if (!missing.delete(owner.toLowerCase()) && !owners.includes('*')) continue;
    missing.delete('*');
    const accept = `An owner of ${owner} must accept the App's new permissions.`;
    if (lacking(accepted).length > lacking(permissions).length) findings.push(...only('failed', accept));
    // Only an organisation has teams.
    if (isOrganization && !accepted.members) {
      const remedy = permissions.members ? accept : "Grant it in the App's settings.";
      const loss = `no team of ${owner} is notified of a mention, or can be allowed or denied`;
      findings.push(
        ...only(listsTeams ? 'failed' : 'warning', `Without the permission members: read, ${loss}. ${remedy}`),
      );
    }
  }

  const slug = (await github.login()).replace('[bot]', '');
  const isPrivate = await isPrivateApp(settings.github.apiUrl, slug, new AbortController().signal);
  const makePublic = "make it public, under Advanced in the App's settings";
  for (const owner of missing) {
    const first = isPrivate ? ` It is private, so unless ${owner} owns it, first ${makePublic}.` : '';
    findings.push(
      ...only('failed', `The App is not installed for ${owner}.${first} Install it: ${url}/installations/new`),
    );
  }
  if (!signIn)
    findings.push(...only('warning', `${OPEN_LINKS} Set PERFBOT_CLIENT_ID and PERFBOT_CLIENT_SECRET, for signing in.`));
  else if (isPrivate)
    findings.push(
      ...only('warning', `The App is private, so outside collaborators can't sign in. To let them, ${makePublic}.`),
    );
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
    if (repository?.isPrivate)
      findings.push(
        ...only('warning', `${fullName(listed)}: ${OPEN_LINKS} Signing in needs an App: run perfbot setup.`),
      );
  }
  return findings;
}

function raise(error: unknown): never {
  throw error;
}
