import type { Repository } from '@perfbot/forge';
import type { Database } from './database.js';

const SELECT = 'SELECT details FROM repositories';

export class Repositories {
  constructor(private readonly database: Database) {}

  /** Adds it, or refreshes what is known of it: it may have been renamed. */
  save(repository: Repository): void {
    const sql = `INSERT INTO repositories (id, account_id, details) VALUES (?1, ?2, ?3)
                 ON CONFLICT DO UPDATE SET account_id = ?2, details = ?3 WHERE details != ?3`;
    this.database.run(sql, repository.id, repository.accountId, repository);
  }

  get(id: number): Repository {
    return JSON.parse(this.database.one<{ details: string }>(`${SELECT} WHERE id = ?`, id).details);
  }

  all(): Repository[] {
    return this.database.column<string>(SELECT).map((details) => JSON.parse(details));
  }
}
