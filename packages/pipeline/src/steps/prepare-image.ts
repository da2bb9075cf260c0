import type { ToolchainSource } from '@perfbot/build';
import { type Plan, planOf } from '@perfbot/config';
import type { Request } from '@perfbot/contracts';
import type { Harness } from '@perfbot/harnesses';
import type { Image } from '@perfbot/sandbox';
import type { Notes } from '../notes.js';
import type { PipelineSettings } from '../settings.js';

const EMULATED =
  "The image's architecture was emulated. Behaviour and sizes hold, but times say little about a real machine.";

export interface ImageChoice extends Notes {
  name: string;
  source: ToolchainSource;
}

/** The image in which a request runs, unless its target names another. */
export const imageOf = (request: Request, images: PipelineSettings['images']): string =>
  imageOfPlan(planOf(request), images);

const imageOfPlan = ({ suite, harness }: Plan, images: PipelineSettings['images']): string =>
  suite?.image ?? defaultImageOf(harness, images);

export const defaultImageOf = ({ image }: Harness, images: PipelineSettings['images']): string =>
  images[image.id] ?? image.name;

export function chooseImage(
  plan: Plan,
  ofTarget: string | undefined,
  { images, sandbox }: PipelineSettings,
): ImageChoice {
  const name = ofTarget ?? imageOfPlan(plan, images);
  if (sandbox.kind === 'process') return { name, source: 'machine' };
  const own = plan.suite?.image;
  return {
    name,
    // No pin may replace an image that the operator, the target or the suite has chosen.
    source: ofTarget || own || name !== plan.harness.image.name ? 'named image' : 'official image',
    machine: { image: name },
    warnings: own && own !== name ? [`The target's system takes the place of the suite's image, ${own}.`] : [],
  };
}

export function describeImage({ id, isEmulated, architecture }: Image, { source }: ImageChoice): Notes {
  return {
    machine: { ...(source !== 'machine' && { imageId: id }), ...(isEmulated && { architecture, isEmulated }) },
    warnings: isEmulated ? [EMULATED] : [],
  };
}
