import { type BuildResult, type Harness, runConfiguredBuild } from '@perfbot/harness';
import { buildPackages, javascriptHarness } from '@perfbot/harness-js';
import { listInstalledPackages } from './installed-packages.js';

const NO_PACKAGES: BuildResult = { isLocked: true, ranInstallScripts: false, dependencies: {}, substitutes: {} };
const HAS_PACKAGE = '[ ! -f package.json ] || ! command -v node >/dev/null || node --version >&4 2>/dev/null || true';

/** For a suite of commands and sizes, whose image need not have Node. With no build, a Node package gets the usual one. */
export const commandHarness: Harness = {
  ...javascriptHarness,
  checkFor: () => null,
  recipe: ({ config }) => ['plain', config.build],
  async build(workbench, task) {
    const { build } = task.config;
    const node = await workbench.run({ command: ['sh', '-c', HAS_PACKAGE], env: {} });
    if (node && !build) return javascriptHarness.build(workbench, task);
    // An image's Node may be too old for perfbot's own programs, and good enough for the commands.
    const hasPackages = Number.parseInt(node.slice(1), 10) >= 18;
    if (!hasPackages) await runConfiguredBuild(workbench, build ?? []);
    const result = hasPackages ? await buildPackages(workbench, build) : NO_PACKAGES;
    const others = build ? await listInstalledPackages(workbench) : {};
    return { ...result, dependencies: { ...result.dependencies, ...others } };
  },
};
