import type { Tool } from '@perfbot/harnesses';

/** What a sandbox has. */
export interface Search {
  path: string;
  found: { tool: Tool | undefined; home: string; description: string; isDefault: boolean }[];
}
