import type { Playground, PlaygroundOptions } from './contract.js';

export type * from './contract.js';
export declare function startPlayground(options: PlaygroundOptions): Promise<Playground>;
