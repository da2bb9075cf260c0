export { connectProvider, enforcesDeadline, type MachineTarget, placeOf } from './list.js';
export { type ListedMachine, type NewMachine, type Provider, ProviderError } from './provider.js';
export {
  isLoopback,
  isSafeForMachines,
  MAX_LIFETIME_SECONDS,
  type MachineSettings,
  parseMachineSettings,
} from './settings.js';
