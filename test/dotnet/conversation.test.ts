import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { downloadReport } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { hasDotnet, hasEngine, testPipelineSettings } from '../support/services.js';
import { SHARED_CACHE } from './scene.js';

// It reaches into the runtime, and uses nothing of the repository, which has no .NET project.
const SNIPPET = `using System;
using System.Reflection;
using BenchmarkDotNet.Attributes;

public unsafe class Probe
{
    private readonly delegate*<int, int, int> larger;
    private readonly object mortal = new Mortal();
    private int left = 1;

    private sealed class Mortal { ~Mortal() { } }

    public Probe()
    {
        MethodInfo method = typeof(Math).GetMethod("Max", [typeof(int), typeof(int)])!;
        larger = (delegate*<int, int, int>)method.MethodHandle.GetFunctionPointer();
    }

    [Benchmark] public int ThroughPointer() => larger(left, GC.GetGeneration(mortal));
}`;

describe.skipIf(!hasDotnet || !hasEngine)('C# in a container', () => {
  test('a comment gets its table', async () => {
    const talk = await startConversation({ sandbox: 'docker', workers: [] });
    const defaults = testPipelineSettings(join(talk.dir, 'cache'), 'docker');
    await talk.startWorker({
      pipeline: { ...defaults, ...SHARED_CACHE, limits: { ...defaults.limits, benchmarkSeconds: 0.1 } },
    });

    const body = `@perfbot --memory\n\`\`\`cs\n${SNIPPET}\n\`\`\``;
    const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'Fast?', body });
    await talk.expectStatus(issue);
    const result = await talk.expectComment(issue, 'Probe.ThroughPointer', 'BenchmarkDotNet v0.15.8', 'RyuJIT');

    const { machine, failures, comparisons } = await downloadReport(result);
    expect([machine.sandbox, failures]).toEqual(['docker', []]);
    expect(comparisons[0].results).toMatchObject([
      { name: 'Probe.ThroughPointer', metric: 'time', head: expect.any(Number) },
      { name: 'Probe.ThroughPointer', metric: 'allocated', head: 0 },
    ]);
  });
});
