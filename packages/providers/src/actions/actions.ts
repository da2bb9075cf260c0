// A machine is one run of a workflow, whose title is the machine's name.
import { audienceOf } from '@perfbot/contracts/machine';
import { ForgeError } from '@perfbot/forge';
import { IdTokens, WorkflowRuns } from '@perfbot/forge/github';
import {
  beforeMaking,
  type ListedMachine,
  type MachineReference,
  type NewMachine,
  type Provider,
  type ProviderContext,
  ProviderError,
} from '../provider.js';

export interface ActionsSettings {
  repository: string;
  runner: string;
  /** The operator vouches that such a runner is thrown away after one job. */
  allowsSelfHosted: boolean;
}

const WORKFLOW = 'perfbot-machine.yml';
const WORKFLOW_PATH = `.github/workflows/${WORKFLOW}`;
const TOKEN_VARIABLE = 'PERFBOT_ACTIONS_TOKEN';

function failing(error: unknown): never {
  if (!(error instanceof ForgeError)) throw error;
  const isPassing = error.reason === 'unavailable';
  throw new ProviderError(isPassing ? 'unavailable' : 'refused', error.message, isPassing ? null : error.summary);
}

export class Actions implements Provider {
  readonly #runs: WorkflowRuns;
  readonly #idTokens: IdTokens;
  /** As of the last dispatch. Anyone can get a valid token from a repository of their own, and that must cost no request. */
  #repository: Awaited<ReturnType<WorkflowRuns['repository']>> | undefined;

  constructor(
    private readonly settings: ActionsSettings,
    private readonly context: ProviderContext,
  ) {
    const { env, signal } = context;
    const token = env[TOKEN_VARIABLE];
    if (!token) {
      const needed = `It needs read and write access to the Actions of ${settings.repository}.`;
      throw new ProviderError('refused', `${TOKEN_VARIABLE} is not set. ${needed}`);
    }
    const apiUrl = (env.PERFBOT_GITHUB_API_URL || 'https://api.github.com').replace(/\/+$/, '');
    this.#runs = new WorkflowRuns({ apiUrl, token, repository: settings.repository, workflow: WORKFLOW }, signal);
    this.#idTokens = new IdTokens(apiUrl);
  }

  /** GitHub can't tell a repeated dispatch. Should there be two runs after all, only one can join. */
  async create({ name, deadline }: NewMachine): Promise<string | null> {
    const [made] = (await this.list().catch(beforeMaking)).filter((run) => run.name === name);
    if (made) return made.id;
    const { defaultBranch } = await this.#inspect().catch(beforeMaking);
    const minutes = String(Math.max(1, Math.floor((deadline - Date.now()) / 60_000)));
    const inputs = { machine: name, server: this.context.serverUrl, runner: this.settings.runner, minutes };
    await this.#runs.dispatch(defaultBranch, inputs).catch(failing);
    return null;
  }

  async list(): Promise<ListedMachine[]> {
    return (await this.#runs.recent().catch(failing))
      .filter(({ title }) => title.startsWith(`${this.context.installation}-`))
      .map(({ id, title, isOver }) => ({ name: title, id, state: isOver ? 'stopped' : 'running', isGone: isOver }));
  }

  async remove({ name, id }: MachineReference): Promise<void> {
    const ids = id
      ? [id]
      : (await this.list()).flatMap((run) => (run.name === name && !run.isGone ? (run.id ?? []) : []));
    for (const one of ids) await this.#runs.cancel(one).catch(failing);
  }

  async check(): Promise<string> {
    const { defaultBranch } = await this.#inspect();
    await this.list();
    await this.#idTokens.loadKeys().catch(failing);
    const { repository, runner } = this.settings;
    return `${WORKFLOW} would run on ${runner}, from ${defaultBranch} of ${repository}.`;
  }

  /** A job's code can have its own run's token made out to any audience, so the run itself must be this machine's. */
  async verify(name: string, proof: string): Promise<string> {
    const claims = await this.#idTokens.verify(proof, audienceOf(this.context.serverUrl, name)).catch(failing);
    this.#repository ??= await this.#runs.repository().catch(failing);
    const { id, fullName, defaultBranch } = this.#repository;
    const expect = (isRight: boolean, mistake: string): void => {
      if (!isRight) throw new ProviderError('refused', `The token is of ${mistake}.`);
    };
    expect(claims.repository_id === id, 'another repository');
    expect(
      claims.workflow_ref === `${fullName}/${WORKFLOW_PATH}@refs/heads/${defaultBranch}`,
      'another workflow or branch',
    );
    expect(claims.event_name === 'workflow_dispatch', 'a run that was not dispatched');
    expect(claims.run_attempt === '1', 'a re-run');
    expect(
      claims.runner_environment === 'github-hosted' || this.settings.allowsSelfHosted,
      'a self-hosted runner. If that is thrown away after one job, set self-hosted: true',
    );
    expect((await this.#runs.get(claims.run_id).catch(failing)).title === name, "another machine's run");
    return claims.run_id;
  }

  async #inspect(): Promise<{ defaultBranch: string }> {
    const { repository } = this.settings;
    const [found, workflows] = await Promise.all([this.#runs.repository(), this.#runs.workflows()]).catch(failing);
    if (!workflows.some(({ path, isActive }) => path === WORKFLOW_PATH && isActive)) {
      const remedy = `Copy it from perfbot's infra/machines to the default branch, and see that it is enabled.`;
      throw new ProviderError('refused', `${repository} has no ${WORKFLOW_PATH} that can run. ${remedy}`);
    }
    const other = workflows.find(({ path }) => path.startsWith('.github/workflows/') && path !== WORKFLOW_PATH);
    if (other) {
      const danger = "A job's code can write to the repository's caches and speak in its name";
      throw new ProviderError(
        'refused',
        `${repository} also has ${other.path}. ${danger}, so use one with no other workflow.`,
      );
    }
    this.#repository = found;
    return found;
  }
}
