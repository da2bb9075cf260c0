import type { Database } from './database.js';

export interface Worker {
  name: string;
  /** Tells the process that holds the name from those that held it before. */
  session: string;
  /** The name of the token with which it joined. The shared token has an empty one. */
  token: string;
  tagSets: string[][];
  isListening: boolean;
  /** It may be busy with a job that is no longer its own, while it stops. */
  isBusy: boolean;
  seenAt: number;
  /** 0 if it never lost one. */
  lostJobAt: number;
}

/** When a person's job last went to a worker. */
export interface Turn {
  worker: string;
  requester: string;
  at: number;
}

type Row = Omit<Worker, 'tagSets' | 'isListening' | 'isBusy'> & {
  tagSets: string;
  isListening: number;
  isBusy: number;
};

export class Workers {
  constructor(private readonly database: Database) {}

  register(
    { name, session, token, tagSets }: Pick<Worker, 'name' | 'session' | 'token' | 'tagSets'>,
    now: number,
  ): void {
    this.database.run(
      `INSERT INTO workers (name, session, tag_sets, is_listening, is_busy, seen_at, token)
       VALUES (?1, ?2, ?3, 1, 0, ?4, ?5)
       ON CONFLICT DO UPDATE SET session = ?2, tag_sets = ?3, is_listening = 1, is_busy = 0, seen_at = ?4, token = ?5`,
      name,
      session,
      JSON.stringify(tagSets),
      now,
      token,
    );
  }

  find(name: string): Worker | null {
    return this.#select('name = ?', name)[0] ?? null;
  }

  seenSince(since: number): Worker[] {
    return this.#select('seen_at >= ?', since);
  }

  hear(name: string, { isListening, isBusy }: Pick<Worker, 'isListening' | 'isBusy'>, now: number): void {
    const sql = 'UPDATE workers SET is_listening = ?, is_busy = ?, seen_at = ? WHERE name = ?';
    this.database.run(sql, Number(isListening), Number(isBusy), now, name);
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
    const sql = `SELECT name, session, token, tag_sets AS tagSets, is_listening AS isListening, is_busy AS isBusy,
                        seen_at AS seenAt, lost_job_at AS lostJobAt
                 FROM workers WHERE ${condition} ORDER BY name`;
    return this.database.all<Row>(sql, value).map((row) => ({
      ...row,
      tagSets: JSON.parse(row.tagSets),
      isListening: row.isListening === 1,
      isBusy: row.isBusy === 1,
    }));
  }
}
