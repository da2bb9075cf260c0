import { actions } from './actions/index.js';
import { ec2 } from './ec2/index.js';
import { executable } from './executable.js';
import type { Provider, ProviderContext, ProviderKind } from './provider.js';

/** What is known of a provider's settings outside its own code. */
type AnyKind = ProviderKind<unknown>;

export const PROVIDERS: AnyKind[] = [ec2, actions, executable];

/** A kind of machine that can be made. */
export interface MachineTarget {
  tags: string[];
  provider: string;
  settings: unknown;
}

function kindOf({ provider }: MachineTarget): AnyKind {
  const kind = PROVIDERS.find(({ key }) => key === provider);
  if (!kind) throw new Error(`There is no provider named ${provider}.`);
  return kind;
}

export const placeOf = (target: MachineTarget): string =>
  `${target.provider} ${kindOf(target).placeOf(target.settings)}`;

export const enforcesDeadline = (target: MachineTarget): boolean => kindOf(target).enforcesDeadline;

export const connectProvider = (target: MachineTarget, context: ProviderContext): Promise<Provider> =>
  kindOf(target).connect(target.settings, context);
