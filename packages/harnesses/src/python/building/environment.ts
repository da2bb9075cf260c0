// A side's virtual environment, with the packages that its Python lacks.
import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { packageVersions } from '../../common/package-versions.js';
import { shell } from '../../common/shell.js';
import type { BuildSandbox, InstallResult } from '../../harness.js';
import type { Checkout } from './checkout.js';
import type { Python, Pythons } from './choose-python.js';
import type { Needs } from './needs.js';
import { ENVIRONMENT } from './places.js';
import { nameOf, normalName } from './requirements.js';

/** Where there is no index, the packages that are there may still do, so that must be found out soon. */
const INSTALLER = {
  PIP_RETRIES: '1',
  PIP_TIMEOUT: '15',
  PIP_NO_INPUT: '1',
  PIP_USER: '0',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  UV_HTTP_RETRIES: '1',
};

export function pipInstall({ sources }: Needs, ...args: string[]): Program {
  const places = [
    ...sources.indexes.map((url) => `--extra-index-url=${url}`),
    ...sources.links.map((place) => `--find-links=${place}`),
  ];
  return { command: [`${ENVIRONMENT}/bin/pip`, 'install', ...places, ...args], env: INSTALLER };
}

export async function installedVersions(sandbox: StepSandbox, environment: string): Promise<Record<string, string>> {
  const listing = await shell(sandbox, 'ls "$1"/lib/*/site-packages', environment);
  return packageVersions(listing, /^([^\n-]+)-(\S+)\.dist-info$/gm);
}

export async function createEnvironment(
  sandbox: StepSandbox,
  python: Python,
  needs: Needs,
  needsInstaller: boolean,
): Promise<void> {
  const projects = needs.projects.flatMap(({ name }) => name ?? []);
  const settings = { home: ENVIRONMENT, packageFolders: python.packageFolders, projects, needsInstaller };
  const script = `${sandbox.folders.tools}/python/builder/create_environment.py`;
  const file = await sandbox.write('environment.json', JSON.stringify(settings));
  await sandbox.run({ command: [python.executable, '-B', script, file], env: {} });
}

interface Attempt {
  requirements: string[];
  /** It leaves out something that the benchmarks need. */
  isPartial: boolean;
}

/** All that the tests declare, then only what the benchmarks are seen to need, and last whatever of that may be had. */
function attemptsOf({ essential, forTests }: Needs, { missing, unmet }: Python): Attempt[] {
  const modules = missing.map(normalName);
  const isImported = (name: string): boolean =>
    modules.some((module) => [module, `py${module}`, `python-${module}`].includes(name));
  // Only pytest is fetched undeclared: a module's name is no safe guess at a package's.
  const pytest = modules.filter((name) => name === 'pytest');
  const imported = forTests.filter((one) => isImported(nameOf(one)));
  const least = [...essential, ...pytest, ...imported];
  const parts = [essential.filter((one) => unmet.includes(one)), pytest, imported].filter((part) => part.length > 0);
  const whole =
    missing.length > 0 && forTests.some((one) => !least.includes(one)) ? [[...least, ...forTests], least] : [least];
  return [
    ...whole.map((requirements) => ({ requirements, isPartial: false })),
    ...(parts.length > 1 ? parts : []).map((requirements) => ({ requirements, isPartial: true })),
  ].filter(({ requirements }) => requirements.length > 0);
}

/** Resolves with the last failure, or null. */
export async function installLacking(sandbox: StepSandbox, needs: Needs, python: Python): Promise<StepError | null> {
  const constraints = await sandbox.write('constraints.txt', needs.constraints.join('\n'));
  let failure: StepError | null = null;
  for (const [index, { requirements, isPartial }] of attemptsOf(needs, python).entries()) {
    const file = await sandbox.write(`requirements-${index}.txt`, [...new Set(requirements)].join('\n'));
    try {
      await sandbox.run(pipInstall(needs, '-r', file, '-c', constraints));
      if (!isPartial) return null;
    } catch (error) {
      if (!(error instanceof StepError) || error.reason !== 'error' || error.code) throw error;
      failure = error;
    }
  }
  return failure;
}

const lacksOf = ({ missing, unmet }: Python, { essential }: Needs): string[] => [
  ...missing,
  ...unmet.filter((one) => essential.includes(one)),
];

/** Packages in pure Python run as well on another Python as on their own. Resolves with a warning. */
export async function makeDoWithout(
  sandbox: StepSandbox,
  needs: Needs,
  python: Python,
  others: Python[],
  failure: StepError,
): Promise<string> {
  const added = Object.keys(await installedVersions(sandbox, ENVIRONMENT)).map(normalName);
  if (!added.includes('pytest') && [python, ...others].every(({ missing }) => missing.includes('pytest')))
    throw new StepError(
      `pytest could not be installed, and no python3 on the path has it. Install it, or set build in ${CONFIG_PATH}.`,
      failure.excerpt,
    );
  const folders = others.flatMap(({ packageFolders }) => packageFolders.filter((one) => one.endsWith('-packages')));
  await shell(
    sandbox,
    'cd "$1"/lib/*/site-packages; shift; printf "%s\\n" "$@" >> perfbot_machine.pth',
    ENVIRONMENT,
    ...folders,
  );
  const lacking = lacksOf(python, needs).filter((one) => !added.includes(nameOf(one)));
  return `${lacking.join(', ') || 'Some packages'} could not be installed, so the benchmarks ran with the packages that this machine has. The log says why.`;
}

/** Where the Python has all that is needed, no installer is started. Otherwise the sides can share one install. */
export async function provideEnvironment(
  sandbox: BuildSandbox,
  checkout: Checkout,
  needs: Needs,
  pythons: Pythons,
): Promise<void> {
  const python = pythons.chosen;
  const compiles = needs.projects.some(({ buildRequirements }) => buildRequirements);
  if (lacksOf(python, needs).length === 0 || attemptsOf(needs, python).length === 0)
    return createEnvironment(sandbox, python, needs, compiles);
  const others = await pythons.others();
  const places = [
    ...needs.sources.links.map((link) => `${link.replace(/\/$/, '')}/`),
    ...[...needs.essential, ...needs.forTests].filter((one) => one.startsWith('./')).map((one) => one.slice(2)),
  ];
  await sandbox.install({
    files: [...checkout.paths].filter((path) => places.some((place) => path.startsWith(place))),
    texts: {},
    recipe: [
      python,
      others,
      attemptsOf(needs, python),
      needs.constraints,
      needs.sources,
      needs.projects.map(({ name }) => name),
    ],
    async run(installer): Promise<InstallResult> {
      await createEnvironment(installer, python, needs, true);
      const failure = await installLacking(installer, needs, python);
      return {
        isLocked: false,
        ranInstallScripts: false,
        dependencies: await installedVersions(installer, ENVIRONMENT),
        substitutes: {},
        warnings: failure ? [await makeDoWithout(installer, needs, python, others, failure)] : [],
        isForOneJob: failure !== null,
        unbuilt: [],
      };
    },
  });
}
