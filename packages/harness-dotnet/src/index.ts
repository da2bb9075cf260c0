export { dotnetHarness } from './dotnet-harness.js';
