export const RUNTIME = [`Node.js ${process.versions.node} (V8 ${process.versions.v8})`];
