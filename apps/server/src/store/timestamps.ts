import type { Database } from './database.js';

/** Times that must outlive a restart, by name: up to when a forge has been read, and when a backup was restored. */
export class Timestamps {
  constructor(private readonly database: Database) {}

  get(name: string): number | null {
    return this.database.value('SELECT at FROM bookmarks WHERE name = ?', name);
  }

  set(name: string, at: number): void {
    this.database.run('INSERT OR REPLACE INTO bookmarks (name, at) VALUES (?, ?)', name, at);
  }
}
