// Installs and builds the repository in the working directory, as its own developers would.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { choosePackageManager, type PackageManager } from './package-manager.js';
import { dependencyNames, findWorkspaces, type Package, readPackage } from './packages.js';

const BUILD_SCRIPTS = ['build', 'compile'];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
const MANAGER_PREFIX = join(tmpdir(), 'package-manager');

const env: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: [join(MANAGER_PREFIX, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  CI: 'true',
  HUSKY: '0',
  NO_COLOR: '1',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  // The build is copied elsewhere, so it must share no file with a store.
  npm_config_package_import_method: 'copy',
  // Plug'n'Play would need Yarn's loader in every launch.
  YARN_NODE_LINKER: 'node-modules',
  YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
  YARN_ENABLE_TELEMETRY: 'false',
};

function attempt(program: string, args: string[], dir = '.'): boolean {
  console.log(`$ ${dir === '.' ? '' : `cd ${dir} && `}${[program, ...args].join(' ')}`);
  const { status, signal, error } = spawnSync(program, args, { cwd: dir, env, stdio: 'inherit' });
  if (error || signal) console.log(`error: ${error?.message ?? `${program} was ended by ${signal}`}`);
  return status === 0;
}

function answerOf(program: string, args: string[]): string | null {
  // Away from the repository, whose package.json would make the manager fetch another version of itself.
  const { status, stdout } = spawnSync(program, args, { cwd: '/', env, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : null;
}

function provide({ name, version, package: provider }: PackageManager): boolean {
  if (name === 'npm') return true;
  if (name === 'yarn') {
    // Yarn has a default registry of its own, which an operator's mirror must replace too.
    const registry = answerOf('npm', ['config', 'get', 'registry']) ?? undefined;
    Object.assign(env, { npm_config_registry: registry, YARN_NPM_REGISTRY_SERVER: registry });
    if (version?.startsWith('1')) env.YARN_REGISTRY = registry;
  }
  const installed = answerOf(name, ['--version']);
  if (installed && (version === null || `${installed}.`.startsWith(`${version}.`))) return true;
  return attempt('npm', ['install', '--prefix', MANAGER_PREFIX, `${provider}@${version ?? '1'}`]);
}

function build(): boolean {
  const root = readPackage('.');
  const workspaces = findWorkspaces(root);
  const manifest = root?.manifest ?? {};
  const manager = choosePackageManager(manifest);
  const scriptOf = (one: Package): string | undefined => BUILD_SCRIPTS.find((name) => one.manifest.scripts?.[name]);
  const builds = root && scriptOf(root) ? [root] : workspaces.filter(scriptOf);
  const needsInstall =
    workspaces.length > 0 ||
    dependencyNames(manifest).length > 0 ||
    INSTALL_SCRIPTS.some((name) => manifest.scripts?.[name]) ||
    (root !== null && existsSync('binding.gyp'));
  if (!needsInstall && builds.length === 0) {
    console.log('Nothing to install or build.');
    return true;
  }
  return (
    provide(manager) &&
    (!needsInstall || manager.installs.some((args) => attempt(manager.name, args))) &&
    builds.every((one) => attempt(manager.name, ['run', scriptOf(one) ?? ''], one.dir))
  );
}

try {
  process.exitCode = build() ? 0 : 1;
} catch (error) {
  console.log(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
