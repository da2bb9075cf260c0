import { expect, test } from 'vitest';
import { clashingUsings } from './usings.js';

const ambiguous = (name, one, other) => [
  { code: 'CS0104', message: `'${name}' is an ambiguous reference between '${one}.${name}' and '${other}.${name}'` },
];

test("an added namespace gives way to the snippet's own, and to one added before it", () => {
  const errors = ambiguous('Vector<T>', 'Acme.Maths', 'System.Numerics');
  expect(clashingUsings(errors, ['Acme.Maths', 'System.Numerics'], '')).toEqual(['System.Numerics']);
  expect(clashingUsings(errors, ['Acme.Maths', 'System.Numerics'], 'using System.Numerics;')).toEqual(['Acme.Maths']);
  expect(clashingUsings(errors, ['System.Numerics'], 'using System.Numerics; using Acme.Maths;')).toEqual([]);
});
