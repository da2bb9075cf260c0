import type { Repository } from '@perfbot/github';
import type { Database } from './database.js';

export class Repositories {
  constructor(private readonly database: Database) {}

  /** Adds it, or refreshes what is known of it: it may have been renamed. */
  save(repository: Repository): void {
    this.database.run(
      `INSERT INTO repositories (id, installation_id, details) VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET installation_id = ?2, details = ?3 WHERE details != ?3`,
      repository.id,
      repository.installationId,
      JSON.stringify(repository),
    );
  }

  get(id: number): Repository {
    return JSON.parse(
      this.database.one<{ details: string }>('SELECT details FROM repositories WHERE id = ?', id).details,
    );
  }

  all(): Repository[] {
    return this.database
      .all<{ details: string }>('SELECT details FROM repositories')
      .map((row) => JSON.parse(row.details));
  }
}
