import { createHash, randomBytes } from 'node:crypto';
import type { Database } from './database.js';

export const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex');

/** The tokens with which workers join. Only their hashes are kept. */
export class WorkerTokens {
  constructor(private readonly database: Database) {}

  /** The token, or null where the name is taken. */
  add(name: string, now: number): string | null {
    const token = `pbw_${randomBytes(32).toString('base64url')}`;
    const sql = 'INSERT OR IGNORE INTO worker_tokens (name, hash, created_at) VALUES (?, ?, ?)';
    return this.database.run(sql, name, hashOf(token), now) > 0 ? token : null;
  }

  nameOf(token: string): string | null {
    const sql = 'SELECT name FROM worker_tokens WHERE hash = ?';
    return this.database.value(sql, hashOf(token));
  }

  all(): { name: string; createdAt: number }[] {
    return this.database.all('SELECT name, created_at AS createdAt FROM worker_tokens ORDER BY name');
  }

  /** Forgets its workers too, and puts their jobs back in the queue. False where there is no such token. */
  revoke(name: string): boolean {
    return this.database.transaction(() => {
      if (this.database.run('DELETE FROM worker_tokens WHERE name = ?', name) === 0) return false;
      this.database.run(
        `UPDATE jobs SET state = 'queued', worker = NULL, progress = NULL, started_at = NULL
         WHERE ended_at IS NULL AND worker IN (SELECT name FROM workers WHERE token = ?)`,
        name,
      );
      this.database.run('DELETE FROM workers WHERE token = ?', name);
      return true;
    });
  }
}
