import type { InputOf, Operation, ReplyOf } from '@perfbot/contracts/api';
import type { Reader } from '../readers/readers.js';
import type { Site } from '../site.js';

/** A reply that is JSON already. */
export class StoredJson {
  constructor(readonly text: string) {}
}

export type Handlers<Names extends Operation> = {
  [Name in Names]: (site: Site, input: InputOf<Name>, readers: Reader[]) => Promise<ReplyOf<Name> | StoredJson>;
};
