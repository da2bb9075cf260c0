// The other end of the builder's `ask`. From one Node to another, a fourth descriptor works on Windows too.
import { readFileSync, writeFileSync } from 'node:fs';

export const question = <Question>(): Question => JSON.parse(readFileSync(0, 'utf8'));

export const answer = <Answer>(value: Answer): void => writeFileSync(3, `${JSON.stringify(value)}\n`);
