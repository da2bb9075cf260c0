import type { Database } from './database.js';

/** Up to when something of GitHub's has been read, by name. */
export class Bookmarks {
  constructor(private readonly database: Database) {}

  get(name: string): number | null {
    return this.database.value('SELECT at FROM bookmarks WHERE name = ?', name);
  }

  set(name: string, at: number): void {
    this.database.run('INSERT OR REPLACE INTO bookmarks (name, at) VALUES (?, ?)', name, at);
  }
}
