import { HISTORY_SCHEMA } from './history-schema.js';

/** Entry N takes the database from version N to N + 1. Times are milliseconds since 1970. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY,
    guid TEXT NOT NULL UNIQUE,
    event TEXT NOT NULL,
    payload TEXT, -- Null once it has been dealt with.
    received_at INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX deliveries_pending ON deliveries (id, due_at) WHERE payload IS NOT NULL;
  CREATE INDEX deliveries_by_age ON deliveries (received_at);

  CREATE TABLE bookmarks (name TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;

  CREATE TABLE repositories (id INTEGER PRIMARY KEY, installation_id INTEGER NOT NULL, details TEXT NOT NULL) STRICT;

  CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    number INTEGER, -- Null for a tracking issue that has yet to be opened.
    url TEXT,
    tracked_thread_id INTEGER REFERENCES threads, -- The pull request that a tracking issue stands for.
    tracked_for TEXT COLLATE NOCASE, -- Whose runs go there. Null once the issue is given up.
    UNIQUE (repository_id, number)
  ) STRICT;
  CREATE INDEX threads_by_tracked ON threads (tracked_thread_id) WHERE tracked_thread_id IS NOT NULL;

  CREATE TABLE head_sightings (
    repository_id INTEGER NOT NULL,
    pull INTEGER NOT NULL,
    at INTEGER NOT NULL,
    commit_id TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull, at, commit_id)
  ) STRICT;

  CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    thread_id INTEGER NOT NULL REFERENCES threads,
    author TEXT NOT NULL COLLATE NOCASE,
    written_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('run', 'reply', 'cancel', 'refusal'))
  ) STRICT;
  CREATE INDEX commands_by_thread ON commands (thread_id);

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    origin TEXT NOT NULL CHECK (origin IN ('comment', 'pull_request', 'push', 'schedule')),
    branch TEXT,
    head_commit TEXT NOT NULL,
    thread_id INTEGER REFERENCES threads,
    reply_thread_id INTEGER REFERENCES threads,
    pull INTEGER,
    requester TEXT COLLATE NOCASE, -- Null for a run that started by itself.
    is_background INTEGER NOT NULL,
    written_at INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    plan TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_thread ON runs (thread_id);
  CREATE INDEX runs_by_reply_thread ON runs (reply_thread_id);
  CREATE INDEX runs_by_head ON runs (repository_id, head_commit);
  CREATE INDEX runs_by_origin ON runs (repository_id, origin);
  CREATE INDEX runs_by_requester ON runs (requester, created_at);

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs,
    suite TEXT, -- Null for the snippet.
    target TEXT NOT NULL,
    link TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL CHECK (state IN ('queued', 'offered', 'running', 'done', 'failed', 'cancelled', 'superseded')),
    worker TEXT,
    attempt INTEGER NOT NULL DEFAULT 0,
    losses INTEGER NOT NULL DEFAULT 0,
    progress TEXT,
    unserved_since INTEGER,
    started_at INTEGER,
    heard_at INTEGER,
    ended_at INTEGER
  ) STRICT;
  CREATE INDEX jobs_by_run ON jobs (run_id);
  CREATE INDEX jobs_unfinished ON jobs (id) WHERE ended_at IS NULL;

  CREATE TABLE checks (
    job_id INTEGER PRIMARY KEY REFERENCES jobs,
    name TEXT NOT NULL,
    marker TEXT NOT NULL,
    result TEXT,
    was_tried INTEGER NOT NULL DEFAULT 0,
    github_id INTEGER,
    shown TEXT
  ) STRICT;

  CREATE TABLE schedules (
    repository_id INTEGER NOT NULL REFERENCES repositories,
    suite TEXT NOT NULL,
    lines TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    PRIMARY KEY (repository_id, suite)
  ) STRICT;
  CREATE INDEX schedules_by_time ON schedules (due_at);

  CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    tag_sets TEXT NOT NULL,
    is_listening INTEGER NOT NULL,
    is_busy INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    lost_job_at INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE turns (
    worker TEXT NOT NULL,
    requester TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (worker, requester)
  ) STRICT;

  CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    thread_id INTEGER REFERENCES threads,
    repository_id INTEGER REFERENCES repositories, -- For a check run, which has no thread.
    content TEXT NOT NULL,
    kind TEXT NOT NULL GENERATED ALWAYS AS (content ->> 'kind') STORED,
    run_id INTEGER GENERATED ALWAYS AS (content ->> 'runId') STORED,
    tracking_thread_id INTEGER GENERATED ALWAYS AS (content ->> 'trackingThreadId') STORED,
    marker TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0,
    done_at INTEGER,
    error TEXT -- Why it was given up.
  ) STRICT;
  CREATE INDEX messages_pending ON messages (thread_id, id) WHERE done_at IS NULL;
  CREATE INDEX messages_by_run ON messages (run_id) WHERE done_at IS NULL;
  `,
  HISTORY_SCHEMA,
  `
  ALTER TABLE runs ADD COLUMN page_link TEXT;
  UPDATE runs SET page_link = lower(hex(randomblob(20)));
  CREATE UNIQUE INDEX runs_by_link ON runs (page_link);
  CREATE INDEX runs_by_repository ON runs (repository_id, id);

  CREATE TABLE job_summaries (job_id INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, summary TEXT NOT NULL) STRICT;
  `,
  `
  CREATE TABLE worker_tokens (name TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, created_at INTEGER NOT NULL) STRICT;
  ALTER TABLE workers ADD COLUMN token TEXT NOT NULL DEFAULT ''; -- Its token's name. The shared token has none.

  CREATE TABLE job_files (job_id INTEGER PRIMARY KEY REFERENCES jobs, bytes INTEGER NOT NULL, removed_at INTEGER) STRICT;
  CREATE INDEX job_files_kept ON job_files (job_id) WHERE removed_at IS NULL;
  CREATE INDEX jobs_by_worker ON jobs (worker) WHERE ended_at IS NULL;

  ALTER TABLE messages ADD COLUMN rank INTEGER GENERATED ALWAYS AS (
    CASE kind WHEN 'reaction' THEN 0 WHEN 'conclusion' THEN 2 WHEN 'edit' THEN 3 WHEN 'progress' THEN 3 ELSE 1 END);
  CREATE INDEX messages_in_turn ON messages (rank, due_at) WHERE done_at IS NULL;
  `,
  `
  ALTER TABLE workers ADD COLUMN is_ephemeral INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE former_tag_sets (tags TEXT PRIMARY KEY, seen_at INTEGER NOT NULL) STRICT; -- Of workers that are forgotten.
  ALTER TABLE jobs ADD COLUMN worker_tag_sets TEXT; -- Of the last worker to claim it.
  UPDATE jobs SET worker_tag_sets = (SELECT tag_sets FROM workers WHERE name = worker);

  ALTER TABLE messages ADD COLUMN caused_at INTEGER; -- Null where that is when it was created.
  DROP INDEX messages_in_turn;
  ALTER TABLE messages DROP COLUMN rank;
  ALTER TABLE messages ADD COLUMN rank INTEGER GENERATED ALWAYS AS (CASE
    WHEN kind = 'conclusion' OR content ->> 'isResult' THEN 0
    WHEN kind IN ('status', 'link') THEN 2
    WHEN kind = 'reaction' THEN 3
    WHEN kind IN ('edit', 'progress') THEN 4
    ELSE 1 END);
  CREATE INDEX messages_in_turn ON messages (rank, due_at) WHERE done_at IS NULL;

  -- All that is stored is of the first forge, whose range of ids starts at 0.
  ALTER TABLE repositories RENAME COLUMN installation_id TO account_id;
  UPDATE repositories SET details = json_set(json_remove(details, '$.installationId'), '$.forge', 'github', '$.accountId', account_id);
  ALTER TABLE repositories ADD COLUMN forge TEXT NOT NULL GENERATED ALWAYS AS (details ->> 'forge');
  ALTER TABLE deliveries ADD COLUMN forge TEXT NOT NULL DEFAULT 'github';
  ALTER TABLE checks RENAME COLUMN github_id TO remote_id;
  UPDATE commands SET key = 'github ' || key;
  UPDATE bookmarks SET name = 'deliveries github' WHERE name = 'sweep';
  UPDATE searches SET plan = json_set(json_remove(plan, '$.nominations'), '$.candidates', plan -> 'nominations');
  `,
  `
  CREATE TABLE database_id (id TEXT NOT NULL) STRICT;
  INSERT INTO database_id VALUES (lower(hex(randomblob(16))));

  CREATE TABLE machines (
    name TEXT PRIMARY KEY,
    job_id INTEGER NOT NULL REFERENCES jobs,
    target TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('creating', 'booting', 'running', 'removing', 'removed')),
    token TEXT, -- Not a hash, since a call that is repeated must be the same. Null once it is spent.
    credential_hash TEXT UNIQUE,
    remote_id TEXT,
    tag_sets TEXT,
    has_containers INTEGER NOT NULL DEFAULT 0,
    failure TEXT,
    created_at INTEGER NOT NULL,
    deadline INTEGER NOT NULL,
    retired_at INTEGER,
    removed_at INTEGER
  ) STRICT;
  CREATE INDEX machines_by_job ON machines (job_id);
  CREATE INDEX machines_by_deadline ON machines (deadline);
  CREATE INDEX machines_unremoved ON machines (created_at) WHERE removed_at IS NULL;
  `,
];
