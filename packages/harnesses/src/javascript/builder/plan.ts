// Says what the repository needs installed and built. Where that is nothing, it finishes the build itself.
import { linkOwnPackages } from './link.js';
import { type BuildPlan, type PlanRequest, planBuild } from './plan-build.js';
import { answer } from './run-program.js';

await answer(async (request: PlanRequest): Promise<BuildPlan> => {
  const plan = await planBuild(request);
  if (plan.install || !plan.build || request.hasOwnBuild || plan.build.steps.length > 0) return plan;
  console.log('Nothing to install or build.');
  if (request.isLinked) linkOwnPackages(plan.build);
  return { install: null, build: null };
});
