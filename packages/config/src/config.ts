import { z } from 'zod';

const text = z.string('expected text').min(1, 'expected text');
const list = z.union([text.transform((one) => [one]), z.array(text)], 'expected text, or a list of texts');
const path = text
  .refine(
    (value) => !/^\/|(^|\/)\.\.(\/|$)|[\0\n\\]/.test(value),
    'expected a path inside the repository, with / between folders',
  )
  .transform((value) => value.replace(/^(\.\/)+/, ''));
const paths = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(path, 'expected a path, or a list of paths'),
);

const dotnet = z.strictObject(
  {
    /** The projects that a C# snippet sees, in place of all libraries. */
    projects: paths.optional(),
    /** The repository's own BenchmarkDotNet project, where it has several. */
    benchmarks: path.optional(),
  },
  'expected keys with values',
);

export const configSchema = z
  .strictObject(
    {
      /** Where a command with no target runs. */
      targets: list.optional(),
      layout: z.enum(['default', 'classic'], 'expected default or classic').optional(),
      /** Shell commands that replace the automatic install and build. */
      build: list.optional(),
      /** The executable that `build` yields, in a repository that is itself a runtime. It may hold `*`. */
      runtime: path
        .refine(
          (value) => /(^|\/)(corerun|dotnet|node)$/.test(value),
          'expected a path that ends in corerun, dotnet or node',
        )
        .optional(),
      dotnet: dotnet.optional(),
    },
    'expected keys with values',
  )
  .refine(({ runtime, build }) => runtime === undefined || build !== undefined, {
    path: ['runtime'],
    error: 'needs build, with the commands that make it',
  });
export type Config = z.infer<typeof configSchema>;
