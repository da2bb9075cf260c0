import { randomBytes } from 'node:crypto';
import type { MachineTarget, ProviderError } from '@perfbot/providers';
import type { Database } from './database.js';
import { hashOf } from './worker-tokens.js';

/**
 *     creating ──▶ booting ──claim──▶ running ──▶ removing ──▶ removed
 *
 * Any of the first three may go to `removing`. `creating` is recorded before the provider hears of the machine.
 */
export type MachineState = 'creating' | 'booting' | 'running' | 'removing' | 'removed';

/** Why a machine never began its job. `detail` is safe to show to anyone who may see the job. */
export interface MachineFailure {
  reason: ProviderError['reason'] | 'late' | 'stopped' | 'reclaimed' | 'mismatch' | 'fault';
  detail?: string | null;
}

/** A machine that is made for one job. */
export interface Machine {
  /** Its worker has the same. */
  name: string;
  jobId: number;
  /** A copy, so that it can be removed when the settings no longer have it. */
  target: MachineTarget;
  state: MachineState;
  /** What it joins with. Null once it has. */
  token: string | null;
  /** The provider's id for it, where that is known. */
  remoteId: string | null;
  /** Its worker has said what the machine is, and that suits the job. */
  isRegistered: boolean;
  hasContainers: boolean;
  createdAt: number;
  deadline: number;
  failure: MachineFailure | null;
}

export type FailedMachine = MachineFailure & { jobId: number; createdAt: number; at: number };

export class Machines {
  constructor(private readonly database: Database) {}

  /** Made with the database, and the same in its backups. */
  get databaseId(): string {
    return this.database.value('SELECT id FROM database_id');
  }

  add({
    name,
    jobId,
    target,
    createdAt,
    deadline,
  }: Pick<Machine, 'name' | 'jobId' | 'target' | 'createdAt' | 'deadline'>): void {
    const token = `pbm_${randomBytes(32).toString('base64url')}`;
    const row = { name, job_id: jobId, target, state: 'creating', token, created_at: createdAt, deadline };
    this.database.insert('machines', row);
  }

  find(name: string): Machine | null {
    return this.#select('name = ?', name)[0] ?? null;
  }

  findByCredential(credential: string): Machine | null {
    return this.#select('credential_hash = ?', hashOf(credential))[0] ?? null;
  }

  /** All that may exist, oldest first. */
  unremoved(): Machine[] {
    return this.#select('removed_at IS NULL');
  }

  /** Oldest first. */
  failedOfUnfinishedJobs(): FailedMachine[] {
    const sql = `SELECT job_id AS jobId, machines.created_at AS createdAt, retired_at AS at,
                   failure ->> 'reason' AS reason, failure ->> 'detail' AS detail
                 FROM jobs JOIN machines ON job_id = jobs.id WHERE ended_at IS NULL AND failure IS NOT NULL ORDER BY at`;
    return this.database.all(sql);
  }

  failuresSince(since: number): { reason: string; count: number }[] {
    const sql = `SELECT failure ->> 'reason' AS reason, count(*) AS count FROM machines
                 WHERE deadline >= ?1 AND retired_at >= ?1 AND failure IS NOT NULL GROUP BY reason`;
    return this.database.all(sql, since);
  }

  /** By provider. A machine counts from the call that makes it until it is removed, or has ended itself. */
  hoursBetween(since: number, now: number): { provider: string; hours: number }[] {
    const sql = `SELECT target ->> 'provider' AS provider,
                   sum(max(0, min(coalesce(removed_at, ?2), deadline) - max(created_at, ?1))) / 3600000.0 AS hours
                 FROM machines WHERE deadline >= ?1 GROUP BY provider`;
    return this.database.all(sql, since, now);
  }

  /** The machine may have joined, or been retired, before its provider answered. */
  markCreated(name: string, remoteId: string | null): void {
    const sql = `UPDATE machines SET state = iif(state = 'creating', 'booting', state), remote_id = coalesce(remote_id, ?)
                 WHERE name = ?`;
    this.database.run(sql, remoteId, name);
  }

  /** False where another has joined in its name, or it has been retired. */
  join(name: string, credential: string, remoteId: string | null): boolean {
    const sql = `UPDATE OR IGNORE machines
                 SET token = NULL, credential_hash = ?, remote_id = coalesce(?, remote_id), state = 'booting'
                 WHERE name = ? AND token IS NOT NULL`;
    return this.database.run(sql, hashOf(credential), remoteId, name) > 0;
  }

  /** Only the first time counts: after that, a job's code may be speaking. */
  register(name: string, tagSets: string[][], hasContainers: boolean): void {
    const sql = 'UPDATE machines SET tag_sets = ?, has_containers = ? WHERE name = ? AND tag_sets IS NULL';
    this.database.run(sql, tagSets, hasContainers, name);
  }

  markRunning(name: string): void {
    this.database.run("UPDATE machines SET state = 'running' WHERE name = ? AND retired_at IS NULL", name);
  }

  /** Its token and its credential end here. False when it had been retired already. */
  retire(name: string, failure: MachineFailure | null, now: number): boolean {
    const sql = `UPDATE machines SET state = 'removing', token = NULL, credential_hash = NULL, failure = ?, retired_at = ?
                 WHERE name = ? AND retired_at IS NULL`;
    return this.database.run(sql, failure, now, name) > 0;
  }

  markRemoved(name: string, now: number): void {
    this.retire(name, null, now);
    this.database.run("UPDATE machines SET state = 'removed', removed_at = ? WHERE name = ?", now, name);
  }

  forgetUnremoved(): void {
    this.database.run('DELETE FROM machines WHERE removed_at IS NULL');
  }

  forgetBefore(time: number): void {
    this.database.run('DELETE FROM machines WHERE deadline < ?1 AND removed_at < ?1', time);
  }

  #select(condition: string, ...values: string[]): Machine[] {
    const sql = `SELECT name, job_id AS jobId, target AS "target:json", state, token, remote_id AS remoteId,
                   tag_sets IS NOT NULL AS "isRegistered:bool", has_containers AS "hasContainers:bool",
                   created_at AS createdAt, deadline, failure AS "failure:json"
                 FROM machines WHERE ${condition} ORDER BY created_at, name`;
    return this.database.all(sql, ...values);
  }
}
