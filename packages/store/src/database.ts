import Libsql from 'libsql';
import { MIGRATIONS } from './migrations.js';

/** The driver cuts a string at a zero byte, so text that people wrote goes in as JSON. */
type Value = string | number | null;
type Statement = Libsql.Statement<[Value[]]>;

export function openDatabase(path: string): Database {
  let connection: Libsql.Database | undefined;
  try {
    connection = new Libsql(path);
    // A delivery is acknowledged only once it would outlive a power cut.
    connection.exec('PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    connection.exec('PRAGMA foreign_keys = ON');
    const database = new Database(connection);
    database.migrate();
    return database;
  } catch (error) {
    connection?.close();
    throw new Error(`Can't use the database ${path}: ${(error as Error).message}`);
  }
}

export class Database {
  readonly #statements = new Map<string, Statement>();

  constructor(private readonly connection: Libsql.Database) {}

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#use(sql, (statement) => statement.all(values) as Row[]);
  }

  /** As `all`, with each row as an array, which is several times as quick for many rows. */
  tuples<Row extends Value[]>(sql: string, ...values: Value[]): Row[] {
    return this.#use(sql, (statement) => statement.raw(true).all(values) as Row[]);
  }

  first<Row>(sql: string, ...values: Value[]): Row | null {
    return this.all<Row>(sql, ...values)[0] ?? null;
  }

  /** For a statement that always yields a row. */
  one<Row>(sql: string, ...values: Value[]): Row {
    const row = this.first<Row>(sql, ...values);
    if (row === null) throw new Error(`No row came of: ${sql}`);
    return row;
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#use(sql, (statement) => statement.run(values).changes);
  }

  /** `work` must be synchronous. Inside another transaction, it joins that one. */
  transaction<T>(work: () => T): T {
    this.#assertOpen();
    if (this.connection.inTransaction) return work();
    this.connection.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
  }

  /** A transaction that doesn't wait for the disk. A power cut may undo it, until the next ordinary one. */
  hastyTransaction<T>(work: () => T): T {
    this.#assertOpen();
    if (this.connection.inTransaction) return work();
    this.connection.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.transaction(work);
    } finally {
      this.connection.exec('PRAGMA synchronous = FULL');
    }
  }

  migrate(): void {
    this.transaction(() => {
      const version = this.one<{ user_version: number }>('PRAGMA user_version').user_version;
      if (version > MIGRATIONS.length) {
        throw new Error(
          `a newer perfbot wrote it (version ${version}; this one knows up to ${MIGRATIONS.length}). Upgrade perfbot.`,
        );
      }
      for (const migration of MIGRATIONS.slice(version)) this.connection.exec(migration);
      this.connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  close(): void {
    this.#statements.clear();
    if (this.connection.open) this.connection.close();
  }

  /**
   * A write takes the lock first. The driver leaves a statement open when it finds the database locked, and the
   * connection would then read old data and refuse every other write.
   */
  #use<T>(sql: string, work: (statement: Statement) => T): T {
    const statement = this.#prepare(sql);
    return /^\s*(SELECT|PRAGMA|VACUUM)/.test(sql) ? work(statement) : this.transaction(() => work(statement));
  }

  #prepare(sql: string): Statement {
    this.#assertOpen();
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare<[Value[]]>(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  // The driver would abort the process.
  #assertOpen(): void {
    if (!this.connection.open) throw new Error('The database is closed.');
  }
}
