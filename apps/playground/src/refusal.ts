/** What GitHub would answer in place of doing something. The API and the pages turn it into a response. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: { errors?: Record<string, string>[]; headers?: Record<string, string> } = {},
  ) {
    super(message);
  }
}

export function found<T>(value: T | null | undefined, message = 'Not Found'): T {
  if (value === null || value === undefined) throw new Refusal(404, message);
  return value;
}

export function invalidField(resource: string, field: string, message: string): Refusal {
  return new Refusal(422, `Validation Failed: ${message}`, {
    errors: [{ resource, field, code: 'custom', message }],
  });
}
