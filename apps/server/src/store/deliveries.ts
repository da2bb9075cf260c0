import type { Delivery } from '@perfbot/forge';
import type { Database } from './database.js';

export interface StoredDelivery extends Delivery {
  id: number;
  forge: string;
  receivedAt: number;
  failures: number;
}

/** The inbox: webhooks, from before they are answered until they have been dealt with. */
export class Deliveries {
  constructor(private readonly database: Database) {}

  /** False for a delivery that is here already. */
  add(forge: string, { guid, event, payload }: Delivery, now: number): boolean {
    const sql = 'INSERT OR IGNORE INTO deliveries (forge, guid, event, payload, received_at) VALUES (?, ?, ?, ?, ?)';
    return this.database.run(sql, forge, guid, event, payload, now) > 0;
  }

  has(guid: string): boolean {
    return this.database.first('SELECT 1 FROM deliveries WHERE guid = ?', guid) !== null;
  }

  /** In the order of arrival. */
  dueIds(now: number): number[] {
    const sql = 'SELECT id FROM deliveries WHERE payload IS NOT NULL AND due_at <= ? ORDER BY id';
    return this.database.column(sql, now);
  }

  get(id: number): StoredDelivery {
    const sql =
      'SELECT id, forge, guid, event, payload, received_at AS receivedAt, failures FROM deliveries WHERE id = ?';
    return this.database.one(sql, id);
  }

  /** Dealing with one again does no harm, so this needn't outlive a power cut. */
  finish(id: number): void {
    this.database.unsyncedTransaction(() => this.database.run('UPDATE deliveries SET payload = NULL WHERE id = ?', id));
  }

  postpone(id: number, dueAt: number): void {
    this.database.run('UPDATE deliveries SET failures = failures + 1, due_at = ? WHERE id = ?', dueAt, id);
  }

  forgetFinished(before: number): void {
    this.database.run('DELETE FROM deliveries WHERE received_at < ? AND payload IS NULL', before);
  }

  countPending(): number {
    return this.database.value('SELECT count(*) FROM deliveries WHERE payload IS NOT NULL');
  }
}
