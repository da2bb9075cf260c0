// The last build step of packages/providers. Installed whole, AWS's SDK is 45 MB, and its next releases drop Node 20.
import { build } from 'esbuild';

await build({
  entryPoints: ['src/ec2/sdk.ts'],
  outdir: 'dist/ec2',
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // Only from these can the calls that aren't used be left out.
  mainFields: ['module', 'main'],
  conditions: ['module'],
  // It warns of those releases, which nobody who has this bundle will install.
  define: { 'process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED': '"true"' },
  banner: {
    js: '/*! The AWS SDK for JavaScript. Copyright Amazon.com, Inc. or its affiliates. Apache License 2.0. */',
  },
  logLevel: 'warning',
});
