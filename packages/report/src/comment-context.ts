import type { RepositoryLinks } from '@perfbot/contracts';
import type { Layout } from './table.js';

export interface CommentContext {
  /** Empty for any worker. */
  target: string;
  /** A login, to notify. */
  requester: string | null;
  layout: Layout;
  /** A null link is left out. */
  links: {
    page?: string;
    zip: string | null;
    log: string | null;
    manual: string | null;
    repository: RepositoryLinks | null;
    expireOn?: string;
  };
  /** The server's own Markdown, a paragraph each. It is not escaped. */
  notes: string[];
  /** In UTF-8. The default is just under GitHub's limit. */
  maxBytes?: number;
}
