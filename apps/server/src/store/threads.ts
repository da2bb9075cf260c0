import type { Repository, Sighting } from '@perfbot/forge';
import type { Database } from './database.js';
import type { Repositories } from './repositories.js';

/** An issue or a pull request. */
export interface Thread {
  id: number;
  repository: Repository;
  /** Null for an issue of the bot's that has yet to be opened. */
  number: number | null;
  /** Known only for an issue of the bot's. */
  url: string | null;
  /** The pull request that a tracking issue stands for. */
  trackedThreadId: number | null;
}

const SELECT = `
  SELECT threads.id, details AS "repository:json", number, url, tracked_thread_id AS trackedThreadId
  FROM threads JOIN repositories ON repositories.id = repository_id`;

const THREAD_REFERENCES = [
  ['commands', 'thread_id'],
  ['findings', 'thread_id'],
  ['messages', 'thread_id'],
  ['runs', 'thread_id'],
  ['runs', 'reply_thread_id'],
];

export class Threads {
  constructor(
    private readonly database: Database,
    private readonly repositories: Repositories,
  ) {}

  /** Also refreshes what is known of the repository, which may have been renamed. */
  ensure(repository: Repository, number: number): Thread {
    return this.database.transaction(() => {
      this.repositories.save(repository);
      this.database.run('INSERT OR IGNORE INTO threads (repository_id, number) VALUES (?, ?)', repository.id, number);
      return this.database.one(`${SELECT} WHERE repository_id = ? AND number = ?`, repository.id, number);
    });
  }

  get(id: number): Thread {
    return this.database.one(`${SELECT} WHERE threads.id = ?`, id);
  }

  /** The pull request that an issue stands for, if it is a tracking issue. */
  trackedBy(repositoryId: number, number: number): Thread | null {
    const sql = `${SELECT} WHERE threads.id = (SELECT tracked_thread_id FROM threads WHERE repository_id = ? AND number = ?)`;
    return this.database.first(sql, repositoryId, number);
  }

  findTracking(repositoryId: number, pullThreadId: number, requester: string): Thread | null {
    const sql = `${SELECT} WHERE repository_id = ? AND tracked_thread_id = ? AND tracked_for = ?`;
    return this.database.first(sql, repositoryId, pullThreadId, requester);
  }

  addTracking(repository: Repository, pullThreadId: number, requester: string): Thread {
    this.repositories.save(repository);
    const row = { repository_id: repository.id, tracked_thread_id: pullThreadId, tracked_for: requester };
    return this.get(this.database.insert('threads', row));
  }

  /** For an issue that has yet to be opened. The repository must have been stored. */
  addIssue(repositoryId: number): number {
    return this.database.insert('threads', { repository_id: repositoryId });
  }

  markOpened(id: number, number: number, url: string): void {
    this.database.transaction(() => {
      // Someone may have commented in the issue before we learned that it had been made. That row is folded into this.
      const sql =
        'SELECT id FROM threads WHERE number = ? AND repository_id = (SELECT repository_id FROM threads WHERE id = ?)';
      const twin = this.database.first<{ id: number }>(sql, number, id);
      if (twin) {
        for (const [table, column] of THREAD_REFERENCES) {
          this.database.run(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, id, twin.id);
        }
        this.database.run('DELETE FROM threads WHERE id = ?', twin.id);
      }
      this.database.run('UPDATE threads SET number = ?, url = ? WHERE id = ?', number, url, id);
    });
  }

  /** No later run replies there. */
  giveUpTracking(id: number): void {
    this.database.run('UPDATE threads SET tracked_for = NULL WHERE id = ?', id);
  }

  addHeadSighting(repositoryId: number, pull: number, { commit, at }: Sighting): void {
    const sql = 'INSERT OR IGNORE INTO head_sightings (repository_id, pull, at, commit_id) VALUES (?, ?, ?, ?)';
    this.database.run(sql, repositoryId, pull, at, commit);
  }

  /** The heads that webhooks have told of, oldest first. Some may be missing. */
  headSightings(repositoryId: number, pull: number): Sighting[] {
    const sql = 'SELECT commit_id AS "commit", at FROM head_sightings WHERE repository_id = ? AND pull = ? ORDER BY at';
    return this.database.all(sql, repositoryId, pull);
  }
}
