import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { MIGRATIONS } from './migrations.js';

/** The driver cuts a string at a zero byte, so text that people wrote goes in as JSON. */
type Value = string | number | null;
/** An object is stored as JSON, and a boolean as 0 or 1. */
type Input = Value | boolean | object;

export function openDatabase(path: string): Database {
  let database: Database | undefined;
  try {
    const connection = new DatabaseSync(path, { timeout: 5000, enableForeignKeyConstraints: true });
    database = new Database(connection);
    // A delivery is acknowledged only once it would outlive a power cut.
    connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    database.migrate();
    return database;
  } catch (error) {
    database?.close();
    throw new Error(`Can't use the database ${path}: ${(error as Error).message}`);
  }
}

/** The driver would bind a number this close to 0 as 0. A REAL column turns the text back into the number. */
function bindable(value: Input): Value {
  if (typeof value === 'boolean') return Number(value);
  if (typeof value === 'object') return value && JSON.stringify(value);
  return typeof value === 'number' && value > 0 && value < Number.EPSILON ? String(value) : (value ?? null);
}

export class Database {
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(private readonly connection: DatabaseSyncInstance) {}

  /** A column named `x:json` or `x:bool` is decoded, and becomes `x`. */
  all<Row>(sql: string, ...values: Input[]): Row[] {
    const rows = this.#rows(sql, values, false) as Record<string, unknown>[];
    for (const column of Object.keys(rows[0] ?? {})) {
      const [name = '', type] = column.split(':');
      for (const row of type ? rows : []) {
        row[name] = type === 'json' ? JSON.parse(String(row[column])) : row[column] === 1;
        delete row[column];
      }
    }
    return rows as Row[];
  }

  /** As `all`, with each row as an array, which is several times as quick for many rows. */
  tuples<Row extends Value[]>(sql: string, ...values: Input[]): Row[] {
    return this.#rows(sql, values, true) as Row[];
  }

  first<Row>(sql: string, ...values: Input[]): Row | null {
    return this.all<Row>(sql, ...values)[0] ?? null;
  }

  /** For a statement that always yields a row. */
  one<Row>(sql: string, ...values: Input[]): Row {
    const row = this.first<Row>(sql, ...values);
    if (row === null) throw new Error(`No row came of: ${sql}`);
    return row;
  }

  /** The first column of each row. */
  column<Cell extends Value>(sql: string, ...values: Input[]): Cell[] {
    return this.tuples<[Cell]>(sql, ...values).map(([cell]) => cell);
  }

  /** The first column of the first row. `Cell` must allow null where there may be no row. */
  value<Cell extends Value>(sql: string, ...values: Input[]): Cell {
    return (this.column<Cell>(sql, ...values)[0] ?? null) as Cell;
  }

  /** Returns the new row's id. */
  insert(table: string, row: Record<string, Input>): number {
    const [columns, values] = [Object.keys(row), Object.values(row)];
    return this.value(`INSERT INTO ${table} (${columns}) VALUES (${values.map(() => '?')}) RETURNING rowid`, ...values);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Input[]): number {
    return Number(this.#prepare(sql).run(...values.map(bindable)).changes);
  }

  /** `work` must be synchronous. Inside another transaction, it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.connection.isTransaction) return work();
    this.connection.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.connection.isTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
  }

  /** A transaction that doesn't wait for the disk. A power cut may undo it, until the next ordinary one. */
  unsyncedTransaction<T>(work: () => T): T {
    if (this.connection.isTransaction) return work();
    this.connection.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.transaction(work);
    } finally {
      this.connection.exec('PRAGMA synchronous = FULL');
    }
  }

  /** A current database is only read, so opening it never waits for the server. */
  migrate(): void {
    if (this.#version() === MIGRATIONS.length) return;
    this.transaction(() => {
      // Asked again, since another process may have got the lock first.
      for (const migration of MIGRATIONS.slice(this.#version())) this.connection.exec(migration);
      this.connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  close(): void {
    this.#statements.clear();
    if (this.connection.isOpen) this.connection.close();
  }

  #version(): number {
    const version = this.value<number>('PRAGMA user_version');
    if (version > MIGRATIONS.length) {
      throw new Error(
        `a newer perfbot wrote it (version ${version}; this one knows up to ${MIGRATIONS.length}). Upgrade perfbot.`,
      );
    }
    return version;
  }

  #rows(sql: string, values: Input[], asArrays: boolean): unknown[] {
    const statement = this.#prepare(sql);
    statement.setReturnArrays(asArrays);
    return statement.all(...values.map(bindable));
  }

  #prepare(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
