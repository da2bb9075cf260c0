// Runs the scripts that turn the installed repository into what it would publish.
import { blockPublishing } from './block-publishing.js';
import { useRegistry } from './install-package-manager.js';
import { choosePackageManager } from './package-manager.js';
import { readPackage } from './packages.js';
import { packagesOf, planScripts, readRepository, withManifests } from './repository.js';
import { env, finish, runProgram } from './run-program.js';

finish(() => {
  const repository = readRepository();
  const manager = choosePackageManager(readPackage('.')?.manifest ?? {});
  useRegistry(manager);
  Object.assign(env, blockPublishing(env, manager.name));
  // An earlier script may have taken the later ones out of what is to be published.
  const isGone = (dir: string, name: string): boolean => !readPackage(dir)?.manifest.scripts?.[name];
  return withManifests(packagesOf(repository), () =>
    planScripts(repository).every(({ dir, name }) => isGone(dir, name) || runProgram(manager.name, ['run', name], dir)),
  );
});
