import { invalidField } from '../refusal.js';

const longestBody = 65_536;
const longestTitle = 256;

export function checkBody(resource: string, body: string, { mayBeBlank = false } = {}): void {
  check(resource, 'body', body, longestBody, mayBeBlank);
}

export function checkTitle(title: string): void {
  check('Issue', 'title', title, longestTitle, false);
}

function check(resource: string, field: string, text: string, limit: number, mayBeBlank: boolean): void {
  if (!mayBeBlank && text.trim() === '') throw invalidField(resource, field, `${field} cannot be blank`);
  // GitHub counts code points, not UTF-16 units.
  if (text.length > limit && (text.length > 2 * limit || [...text].length > limit)) {
    throw invalidField(resource, field, `${field} is too long (maximum is ${limit} characters)`);
  }
}
