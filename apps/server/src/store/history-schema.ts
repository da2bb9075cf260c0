/** The migration that adds history. A column named `…_row` is a row of `branch_commits`. */
export const HISTORY_SCHEMA = `
  DROP INDEX runs_by_origin;
  ALTER TABLE runs RENAME COLUMN origin TO first_origin;
  ALTER TABLE runs ADD COLUMN origin TEXT NOT NULL DEFAULT 'comment'
    CHECK (origin IN ('comment', 'pull_request', 'push', 'schedule', 'bisect', 'backfill'));
  UPDATE runs SET origin = first_origin;
  ALTER TABLE runs DROP COLUMN first_origin;
  CREATE INDEX runs_by_origin ON runs (repository_id, origin);

  CREATE TABLE branches (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    name TEXT NOT NULL,
    UNIQUE (repository_id, name)
  ) STRICT;

  CREATE TABLE branch_commits (
    id INTEGER PRIMARY KEY,
    branch_id INTEGER NOT NULL REFERENCES branches,
    commit_id TEXT NOT NULL,
    position INTEGER, -- Null when it is not among the tip's first parents, as after a forced push.
    title TEXT NOT NULL,
    at INTEGER,
    UNIQUE (branch_id, commit_id)
  ) STRICT;
  CREATE INDEX branch_commits_in_order ON branch_commits (branch_id, position);

  CREATE TABLE anchors (
    branch_id INTEGER NOT NULL REFERENCES branches,
    suite TEXT NOT NULL,
    target TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    PRIMARY KEY (branch_id, suite, target)
  ) STRICT;

  CREATE TABLE tracks (
    id INTEGER PRIMARY KEY,
    branch_id INTEGER NOT NULL REFERENCES branches,
    suite TEXT NOT NULL,
    machine TEXT NOT NULL,
    news INTEGER NOT NULL DEFAULT 0, -- How much has happened since it was last checked for changes.
    UNIQUE (branch_id, suite, machine)
  ) STRICT;

  CREATE TABLE measurements (
    track_id INTEGER NOT NULL REFERENCES tracks,
    commit_row INTEGER NOT NULL REFERENCES branch_commits,
    job_id INTEGER REFERENCES jobs, -- Null when it was imported, as are the rest.
    base_commit TEXT,
    cpu TEXT,
    image TEXT,
    benchmark TEXT,
    PRIMARY KEY (track_id, commit_row)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    track_id INTEGER NOT NULL REFERENCES tracks,
    benchmark TEXT NOT NULL,
    metric TEXT NOT NULL,
    unit TEXT NOT NULL,
    direction TEXT NOT NULL CHECK (direction IN ('smaller', 'bigger')),
    threshold REAL,
    settled_commit TEXT, -- Changes up to here are accounted for.
    settled_level REAL,
    dismissed_commit TEXT, -- The last at which a fresh run did not confirm a change.
    UNIQUE (track_id, benchmark, metric, unit)
  ) STRICT;

  CREATE TABLE points (
    series_id INTEGER NOT NULL REFERENCES series,
    commit_row INTEGER NOT NULL REFERENCES branch_commits,
    value REAL NOT NULL,
    measured REAL, -- Null when it was imported, as are the rest.
    level REAL,
    error REAL,
    PRIMARY KEY (series_id, commit_row)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    track_id INTEGER REFERENCES tracks, -- Null for one that a person asked for.
    requester TEXT COLLATE NOCASE,
    plan TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    ended_at INTEGER
  ) STRICT;
  CREATE INDEX searches_unfinished ON searches (track_id) WHERE ended_at IS NULL;
  CREATE INDEX searches_by_requester ON searches (requester, created_at) WHERE requester IS NOT NULL;

  CREATE TABLE search_steps (
    job_id INTEGER PRIMARY KEY REFERENCES jobs,
    search_id INTEGER NOT NULL REFERENCES searches,
    base INTEGER NOT NULL, -- Indexes into the search's commits.
    head INTEGER NOT NULL,
    report TEXT
  ) STRICT;
  CREATE INDEX search_steps_by_search ON search_steps (search_id);

  CREATE TABLE findings (
    id INTEGER PRIMARY KEY,
    branch_id INTEGER NOT NULL REFERENCES branches,
    kind TEXT NOT NULL CHECK (kind IN ('regression', 'improvement')),
    base_commit TEXT NOT NULL,
    head_commit TEXT NOT NULL,
    doubt TEXT,
    found_at INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'recovered', 'closed')),
    is_due INTEGER NOT NULL DEFAULT 1, -- GitHub has yet to be told of something.
    pull INTEGER,
    thread_id INTEGER REFERENCES threads,
    filed_at INTEGER
  ) STRICT;
  CREATE INDEX findings_by_branch ON findings (branch_id, state);
  CREATE INDEX findings_by_thread ON findings (thread_id) WHERE thread_id IS NOT NULL;
  CREATE INDEX findings_due ON findings (id) WHERE is_due;

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    finding_id INTEGER NOT NULL REFERENCES findings,
    series_id INTEGER NOT NULL REFERENCES series,
    search_id INTEGER NOT NULL REFERENCES searches,
    job_id INTEGER NOT NULL REFERENCES jobs, -- The comparison of the two commits.
    base_commit TEXT NOT NULL,
    head_commit TEXT NOT NULL,
    result TEXT NOT NULL,
    regained REAL NOT NULL DEFAULT 0,
    recovered_commit TEXT,
    told TEXT CHECK (told IN ('found', 'recovered')) -- The last that its issue has said of it.
  ) STRICT;
  CREATE INDEX changes_by_finding ON changes (finding_id);
  CREATE INDEX changes_by_series ON changes (series_id);

  CREATE TABLE charts (link TEXT PRIMARY KEY, svg TEXT NOT NULL) STRICT;
`;
