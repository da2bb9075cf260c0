export { connectProvider, type MachineTarget, placeOf } from './list.js';
export { type ListedMachine, type NewMachine, type Provider, ProviderError } from './provider.js';
export { isSafeForMachines, type MachineSettings, parseMachineSettings } from './settings.js';
