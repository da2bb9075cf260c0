import type { Database } from './database.js';

export interface Worker {
  name: string;
  /** Tells the process that holds the name from those that held it before. */
  session: string;
  /** The name of the token with which it joined. The shared token has an empty one. */
  token: string;
  tagSets: string[][];
  /** It leaves after one job, and is not expected back. */
  isEphemeral: boolean;
  isListening: boolean;
  /** It may be busy with a job that is no longer its own, while it stops. */
  isBusy: boolean;
  seenAt: number;
  /** 0 if it never lost one. */
  lostJobAt: number;
}

export type NewWorker = Pick<Worker, 'name' | 'session' | 'token' | 'tagSets' | 'isEphemeral'>;

/** When a person's job last went to a worker. */
export interface Turn {
  worker: string;
  requester: string;
  at: number;
}

export class Workers {
  constructor(private readonly database: Database) {}

  register({ name, session, token, tagSets, isEphemeral }: NewWorker, now: number): void {
    const sql = `INSERT INTO workers (name, session, tag_sets, is_listening, is_busy, seen_at, token, is_ephemeral)
                 VALUES (?1, ?2, ?3, 1, 0, ?4, ?5, ?6) ON CONFLICT DO UPDATE
                 SET session = ?2, tag_sets = ?3, is_listening = 1, is_busy = 0, seen_at = ?4, token = ?5, is_ephemeral = ?6`;
    this.database.run(sql, name, session, tagSets, now, token, isEphemeral);
  }

  /** What it offered and whom it served are kept, under no name: targets and fairness must outlast it. */
  forget(name: string): void {
    this.database.transaction(() => {
      this.database.run(
        `INSERT INTO former_tag_sets (tags, seen_at) SELECT value, seen_at FROM workers, json_each(tag_sets) WHERE name = ?
         ON CONFLICT DO UPDATE SET seen_at = max(seen_at, excluded.seen_at)`,
        name,
      );
      this.database.run(
        `INSERT INTO turns (worker, requester, at) SELECT '', requester, at FROM turns WHERE worker = ?
         ON CONFLICT DO UPDATE SET at = max(at, excluded.at)`,
        name,
      );
      this.database.run('DELETE FROM turns WHERE worker = ?', name);
      this.database.run('DELETE FROM workers WHERE name = ?', name);
    });
  }

  formerTagSets(since: number): string[][] {
    const sql = 'SELECT tags FROM former_tag_sets WHERE seen_at >= ? ORDER BY tags';
    return this.database.all<{ tags: string }>(sql, since).map(({ tags }) => JSON.parse(tags));
  }

  /** Removes all trace of the workers that have not been heard from since then. */
  forgetBefore(time: number): void {
    this.database.transaction(() => {
      this.database.run('DELETE FROM workers WHERE seen_at < ?', time);
      this.database.run('DELETE FROM former_tag_sets WHERE seen_at < ?', time);
      this.database.run('DELETE FROM turns WHERE at < ?', time);
    });
  }

  find(name: string): Worker | null {
    return this.#select('name = ?', name)[0] ?? null;
  }

  seenSince(since: number): Worker[] {
    return this.#select('seen_at >= ?', since);
  }

  hear(name: string, { isListening, isBusy }: Pick<Worker, 'isListening' | 'isBusy'>, now: number): void {
    const sql = 'UPDATE workers SET is_listening = ?, is_busy = ?, seen_at = ? WHERE name = ?';
    this.database.run(sql, isListening, isBusy, now, name);
  }

  noteLoss(name: string, now: number): void {
    this.database.run('UPDATE workers SET lost_job_at = ? WHERE name = ?', now, name);
  }

  noteTurn({ worker, requester, at }: Turn): void {
    this.database.run('INSERT OR REPLACE INTO turns (worker, requester, at) VALUES (?, ?, ?)', worker, requester, at);
  }

  turnsSince(since: number): Turn[] {
    return this.database.all('SELECT worker, requester, at FROM turns WHERE at >= ?', since);
  }

  #select(condition: string, value: string | number): Worker[] {
    const sql = `SELECT name, session, token, tag_sets AS "tagSets:json", seen_at AS seenAt, lost_job_at AS lostJobAt,
                   is_listening AS "isListening:bool", is_busy AS "isBusy:bool", is_ephemeral AS "isEphemeral:bool"
                 FROM workers WHERE ${condition} ORDER BY name`;
    return this.database.all(sql, value);
  }
}
