-- A dump of what perfbot 0.1.0 (commit 1fb7e4f) stored against its playground: two pushes, a bisected regression with
-- its issue, a command that waits for a worker, and one that waits for GitHub. Only the names of the worker and its kernel are changed.
PRAGMA foreign_keys = OFF;
PRAGMA user_version = 4;
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY,
    guid TEXT NOT NULL UNIQUE,
    event TEXT NOT NULL,
    payload TEXT, -- Null once it has been dealt with.
    received_at INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO deliveries VALUES (1, '2182c7c9-c045-4167-9a7e-2a8b9dc1ef72', 'push', NULL, 1798595024399, 0, 0);
INSERT INTO deliveries VALUES (2, 'e5828fc9-52ab-4ab8-b8ba-54fee1ff2fe1', 'push', NULL, 1798595024506, 0, 0);
INSERT INTO deliveries VALUES (3, 'd32d340b-38f4-450a-841f-8badff115cc6', 'push', NULL, 1798595024565, 0, 0);
INSERT INTO deliveries VALUES (4, '2e112b76-74fb-47a8-9385-fbf0c821d293', 'check_run', NULL, 1798595025002, 0, 0);
INSERT INTO deliveries VALUES (5, 'e0f4c2db-1987-4865-8e71-6bc3d52b725a', 'check_run', NULL, 1798595026097, 0, 0);
INSERT INTO deliveries VALUES (6, '88f95da4-aead-453f-abbd-37aea9b41922', 'push', NULL, 1798595026141, 0, 0);
INSERT INTO deliveries VALUES (7, 'a6fa4f5e-ee76-41a4-948a-5cf32a50251b', 'check_run', NULL, 1798595026449, 0, 0);
INSERT INTO deliveries VALUES (8, '6e9b8355-4df8-413e-8aa9-e2d03724f260', 'check_run', NULL, 1798595026928, 0, 0);
INSERT INTO deliveries VALUES (9, 'ae43bc62-5de6-45ba-ad1d-5284744cb990', 'issues', NULL, 1798595027405, 0, 0);
INSERT INTO deliveries VALUES (10, '49ac44b8-2072-4be5-abfd-11cde6f501f3', 'push', NULL, 1798595027481, 0, 0);
INSERT INTO deliveries VALUES (11, 'd727ae5d-6ed8-4f92-a3bc-4c861be5b4d5', 'pull_request', NULL, 1798595027533, 0, 0);
INSERT INTO deliveries VALUES (12, '6c9194b2-2b2e-4472-b546-5a0502d5f61b', 'issue_comment', NULL, 1798595027549, 0, 0);
INSERT INTO deliveries VALUES (13, '7a2fe2f1-5c59-46cc-84e1-2fce53b81783', 'issue_comment', NULL, 1798595027717, 0, 0);
INSERT INTO deliveries VALUES (14, '3d053daa-c3ed-4e1b-9367-eb1f2c85f058', 'issue_comment', '{"repository":{"id":1798595023787,"node_id":"UmVwb3NpdG9yeTE3OTg1OTUwMjM3ODc=","name":"widgets","full_name":"acme/widgets","owner":{"login":"acme","id":1798595023782,"node_id":"T3JnYW5pemF0aW9uMTc5ODU5NTAyMzc4Mg==","type":"Organization","site_admin":false,"gravatar_id":"","avatar_url":"http://127.0.0.1:46231/-/icon.svg","html_url":"http://127.0.0.1:46231/acme","url":"http://127.0.0.1:46231/api/v3/users/acme","followers_url":"http://127.0.0.1:46231/api/v3/users/acme/followers","following_url":"http://127.0.0.1:46231/api/v3/users/acme/following{/other_user}","gists_url":"http://127.0.0.1:46231/api/v3/users/acme/gists{/gist_id}","starred_url":"http://127.0.0.1:46231/api/v3/users/acme/starred{/owner}{/repo}","subscriptions_url":"http://127.0.0.1:46231/api/v3/users/acme/subscriptions","organizations_url":"http://127.0.0.1:46231/api/v3/users/acme/orgs","repos_url":"http://127.0.0.1:46231/api/v3/users/acme/repos","events_url":"http://127.0.0.1:46231/api/v3/users/acme/events{/privacy}","received_events_url":"http://127.0.0.1:46231/api/v3/users/acme/received_events"},"private":false,"visibility":"public","fork":false,"default_branch":"main","url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets","archive_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/{archive_format}{/ref}","assignees_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/assignees{/user}","blobs_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/git/blobs{/sha}","branches_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/branches{/branch}","collaborators_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/collaborators{/collaborator}","comments_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/comments{/number}","commits_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/commits{/sha}","compare_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/compare/{base}...{head}","contents_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/contents/{+path}","contributors_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/contributors","deployments_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/deployments","downloads_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/downloads","events_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/events","forks_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/forks","git_commits_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/git/commits{/sha}","git_refs_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/git/refs{/sha}","git_tags_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/git/tags{/sha}","hooks_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/hooks","issue_comment_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/comments{/number}","issue_events_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/events{/number}","issues_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues{/number}","keys_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/keys{/key_id}","labels_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/labels{/name}","languages_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/languages","merges_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/merges","milestones_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/milestones{/number}","notifications_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/notifications{?since,all,participating}","pulls_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/pulls{/number}","releases_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/releases{/id}","stargazers_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/stargazers","statuses_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/statuses/{sha}","subscribers_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/subscribers","subscription_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/subscription","tags_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/tags","teams_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/teams","trees_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/git/trees{/sha}","html_url":"http://127.0.0.1:46231/acme/widgets","clone_url":"http://127.0.0.1:46231/acme/widgets.git","svn_url":"http://127.0.0.1:46231/acme/widgets","git_url":"git://127.0.0.1/acme/widgets.git","ssh_url":"git@127.0.0.1:acme/widgets.git","mirror_url":null,"description":null,"homepage":null,"language":null,"license":null,"topics":[],"archived":false,"disabled":false,"has_issues":true,"has_discussions":false,"has_downloads":false,"has_pages":false,"has_projects":false,"has_wiki":false,"forks":0,"forks_count":0,"open_issues":2,"open_issues_count":2,"size":0,"stargazers_count":0,"watchers":0,"watchers_count":0,"created_at":"2026-12-30T01:43:43Z","updated_at":"2026-12-30T01:43:47Z","pushed_at":"2026-12-30T01:43:47Z"},"action":"created","issue":{"id":1798595023802,"node_id":"SXNzdWUxNzk4NTk1MDIzODAy","number":2,"title":"Update index.js","body":null,"user":{"login":"maintainer","id":1798595023783,"node_id":"VXNlcjE3OTg1OTUwMjM3ODM=","type":"User","site_admin":false,"gravatar_id":"","avatar_url":"http://127.0.0.1:46231/-/icon.svg","html_url":"http://127.0.0.1:46231/maintainer","url":"http://127.0.0.1:46231/api/v3/users/maintainer","followers_url":"http://127.0.0.1:46231/api/v3/users/maintainer/followers","following_url":"http://127.0.0.1:46231/api/v3/users/maintainer/following{/other_user}","gists_url":"http://127.0.0.1:46231/api/v3/users/maintainer/gists{/gist_id}","starred_url":"http://127.0.0.1:46231/api/v3/users/maintainer/starred{/owner}{/repo}","subscriptions_url":"http://127.0.0.1:46231/api/v3/users/maintainer/subscriptions","organizations_url":"http://127.0.0.1:46231/api/v3/users/maintainer/orgs","repos_url":"http://127.0.0.1:46231/api/v3/users/maintainer/repos","events_url":"http://127.0.0.1:46231/api/v3/users/maintainer/events{/privacy}","received_events_url":"http://127.0.0.1:46231/api/v3/users/maintainer/received_events"},"author_association":"COLLABORATOR","state":"open","locked":false,"active_lock_reason":null,"labels":[],"assignee":null,"assignees":[],"milestone":null,"html_url":"http://127.0.0.1:46231/acme/widgets/pull/2","created_at":"2026-12-30T01:43:47Z","updated_at":"2026-12-30T01:43:47Z","closed_at":null,"url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2","repository_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets","labels_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2/labels{/name}","comments_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2/comments","events_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2/events","timeline_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2/timeline","comments":3,"reactions":{"url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2/reactions","total_count":0,"+1":0,"-1":0,"laugh":0,"confused":0,"heart":0,"hooray":0,"rocket":0,"eyes":0},"performed_via_github_app":null,"draft":false,"pull_request":{"url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/pulls/2","html_url":"http://127.0.0.1:46231/acme/widgets/pull/2","diff_url":"http://127.0.0.1:46231/acme/widgets/pull/2.diff","patch_url":"http://127.0.0.1:46231/acme/widgets/pull/2.patch","merged_at":null}},"comment":{"id":1798595023806,"node_id":"Y29tbWVudDE3OTg1OTUwMjM4MDY=","user":{"login":"maintainer","id":1798595023783,"node_id":"VXNlcjE3OTg1OTUwMjM3ODM=","type":"User","site_admin":false,"gravatar_id":"","avatar_url":"http://127.0.0.1:46231/-/icon.svg","html_url":"http://127.0.0.1:46231/maintainer","url":"http://127.0.0.1:46231/api/v3/users/maintainer","followers_url":"http://127.0.0.1:46231/api/v3/users/maintainer/followers","following_url":"http://127.0.0.1:46231/api/v3/users/maintainer/following{/other_user}","gists_url":"http://127.0.0.1:46231/api/v3/users/maintainer/gists{/gist_id}","starred_url":"http://127.0.0.1:46231/api/v3/users/maintainer/starred{/owner}{/repo}","subscriptions_url":"http://127.0.0.1:46231/api/v3/users/maintainer/subscriptions","organizations_url":"http://127.0.0.1:46231/api/v3/users/maintainer/orgs","repos_url":"http://127.0.0.1:46231/api/v3/users/maintainer/repos","events_url":"http://127.0.0.1:46231/api/v3/users/maintainer/events{/privacy}","received_events_url":"http://127.0.0.1:46231/api/v3/users/maintainer/received_events"},"author_association":"COLLABORATOR","html_url":"http://127.0.0.1:46231/acme/widgets/pull/2#issuecomment-1798595023806","url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/comments/1798595023806","body":"@perfbot status","reactions":{"url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/comments/1798595023806/reactions","total_count":0,"+1":0,"-1":0,"laugh":0,"confused":0,"heart":0,"hooray":0,"rocket":0,"eyes":0},"created_at":"2026-12-30T01:43:47Z","updated_at":"2026-12-30T01:43:47Z","issue_url":"http://127.0.0.1:46231/api/v3/repos/acme/widgets/issues/2","performed_via_github_app":null},"organization":{"login":"acme","id":1798595023782,"node_id":"T3JnYW5pemF0aW9uMTc5ODU5NTAyMzc4Mg==","description":null,"avatar_url":"http://127.0.0.1:46231/-/icon.svg","url":"http://127.0.0.1:46231/api/v3/orgs/acme","repos_url":"http://127.0.0.1:46231/api/v3/orgs/acme/repos","events_url":"http://127.0.0.1:46231/api/v3/orgs/acme/events","hooks_url":"http://127.0.0.1:46231/api/v3/orgs/acme/hooks","issues_url":"http://127.0.0.1:46231/api/v3/orgs/acme/issues","members_url":"http://127.0.0.1:46231/api/v3/orgs/acme/members{/member}","public_members_url":"http://127.0.0.1:46231/api/v3/orgs/acme/public_members{/member}"},"sender":{"login":"maintainer","id":1798595023783,"node_id":"VXNlcjE3OTg1OTUwMjM3ODM=","type":"User","site_admin":false,"gravatar_id":"","avatar_url":"http://127.0.0.1:46231/-/icon.svg","html_url":"http://127.0.0.1:46231/maintainer","url":"http://127.0.0.1:46231/api/v3/users/maintainer","followers_url":"http://127.0.0.1:46231/api/v3/users/maintainer/followers","following_url":"http://127.0.0.1:46231/api/v3/users/maintainer/following{/other_user}","gists_url":"http://127.0.0.1:46231/api/v3/users/maintainer/gists{/gist_id}","starred_url":"http://127.0.0.1:46231/api/v3/users/maintainer/starred{/owner}{/repo}","subscriptions_url":"http://127.0.0.1:46231/api/v3/users/maintainer/subscriptions","organizations_url":"http://127.0.0.1:46231/api/v3/users/maintainer/orgs","repos_url":"http://127.0.0.1:46231/api/v3/users/maintainer/repos","events_url":"http://127.0.0.1:46231/api/v3/users/maintainer/events{/privacy}","received_events_url":"http://127.0.0.1:46231/api/v3/users/maintainer/received_events"},"installation":{"id":1798595023789,"node_id":"SW5zdGFsbGF0aW9uMTc5ODU5NTAyMzc4OQ=="}}', 1798595027722, 1, 1798595028231);
CREATE TABLE bookmarks (name TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;
INSERT INTO bookmarks VALUES ('sweep', 1798595024012);
CREATE TABLE repositories (id INTEGER PRIMARY KEY, installation_id INTEGER NOT NULL, details TEXT NOT NULL) STRICT;
INSERT INTO repositories VALUES (1798595023787, 1798595023789, '{"id":1798595023787,"owner":"acme","name":"widgets","url":"http://127.0.0.1:46231/acme/widgets","cloneUrl":"http://127.0.0.1:46231/acme/widgets.git","defaultBranch":"main","isPrivate":false,"installationId":1798595023789}');
CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    number INTEGER, -- Null for a tracking issue that has yet to be opened.
    url TEXT,
    tracked_thread_id INTEGER REFERENCES threads, -- The pull request that a tracking issue stands for.
    tracked_for TEXT COLLATE NOCASE, -- Whose runs go there. Null once the issue is given up.
    UNIQUE (repository_id, number)
  ) STRICT;
INSERT INTO threads VALUES (1, 1798595023787, 1, 'http://127.0.0.1:46231/acme/widgets/issues/1', NULL, NULL);
INSERT INTO threads VALUES (2, 1798595023787, 2, NULL, NULL, NULL);
CREATE TABLE head_sightings (
    repository_id INTEGER NOT NULL,
    pull INTEGER NOT NULL,
    at INTEGER NOT NULL,
    commit_id TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull, at, commit_id)
  ) STRICT;
INSERT INTO head_sightings VALUES (1798595023787, 2, 1798595027000, '668dc272652b946c58c15f0079ceba9630feb334');
CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    thread_id INTEGER NOT NULL REFERENCES threads,
    author TEXT NOT NULL COLLATE NOCASE,
    written_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('run', 'reply', 'cancel', 'refusal'))
  ) STRICT;
INSERT INTO commands VALUES (1, 'comment-1798595023803', 2, 'maintainer', 1798595027000, 1798595027549, 'run');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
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
  , origin TEXT NOT NULL DEFAULT 'comment'
    CHECK (origin IN ('comment', 'pull_request', 'push', 'schedule', 'bisect', 'backfill')), page_link TEXT) STRICT;
INSERT INTO runs VALUES (1, 1798595023787, 'main', 'e10261e4ce71fdc3f798a7068518d2b93b389226', NULL, NULL, NULL, NULL, 1, 1798595024565, 1798595024936, '{"asked":null,"request":{"sides":[{"commit":"b8c9e406c426101deb41d186fa842900783ce742","label":"b8c9e40"},{"commit":"e10261e4ce71fdc3f798a7068518d2b93b389226","label":"e10261e"}],"snippet":null,"filters":[],"env":{},"precise":false,"harnessArguments":[],"config":"{\n \"history\": {\n  \"issues\": {\n   \"labels\": \"performance\"\n  }\n },\n \"suites\": {\n  \"size\": {\n   \"build\": \"true\",\n   \"benchmarks\": {\n    \"name\": \"all\",\n    \"size\": \"index.js\"\n   },\n   \"on\": {\n    \"push\": true,\n    \"schedule\": \"0 3 * * *\"\n   }\n  }\n }\n}"},"configPlace":{"kind":"default-branch"},"isCustom":false,"layout":"default","pullHead":null,"statusNotes":[],"resultNotes":[],"suites":[{"request":{"name":"size","params":{},"sourceCommit":null},"privateSourceId":null,"failsOnWorse":false}]}', 'push', '7d66d97620b53292c6f1f91b44a307ce4bd436bb');
INSERT INTO runs VALUES (2, 1798595023787, 'main', 'af111d1dae5916f1350b42eab5ff298dbe934ec0', NULL, NULL, NULL, NULL, 1, 1798595026141, 1798595026372, '{"asked":null,"request":{"sides":[{"commit":"b8c9e406c426101deb41d186fa842900783ce742","label":"b8c9e40"},{"commit":"af111d1dae5916f1350b42eab5ff298dbe934ec0","label":"af111d1"}],"snippet":null,"filters":[],"env":{},"precise":false,"harnessArguments":[],"config":"{\n \"history\": {\n  \"issues\": {\n   \"labels\": \"performance\"\n  }\n },\n \"suites\": {\n  \"size\": {\n   \"build\": \"true\",\n   \"benchmarks\": {\n    \"name\": \"all\",\n    \"size\": \"index.js\"\n   },\n   \"on\": {\n    \"push\": true,\n    \"schedule\": \"0 3 * * *\"\n   }\n  }\n }\n}"},"configPlace":{"kind":"default-branch"},"isCustom":false,"layout":"default","pullHead":null,"statusNotes":[],"resultNotes":[],"suites":[{"request":{"name":"size","params":{},"sourceCommit":null},"privateSourceId":null,"failsOnWorse":false}]}', 'push', '1acbb6193aff059810c470438ef926ea12ba6a7a');
INSERT INTO runs VALUES (3, 1798595023787, 'main', 'af111d1dae5916f1350b42eab5ff298dbe934ec0', NULL, NULL, NULL, NULL, 1, 1798595026891, 1798595026896, '{"asked":null,"request":{"sides":[{"commit":"e10261e4ce71fdc3f798a7068518d2b93b389226","label":"e10261e"},{"commit":"af111d1dae5916f1350b42eab5ff298dbe934ec0","label":"af111d1"}],"snippet":null,"filters":["all"],"env":{},"precise":false,"harnessArguments":[],"config":"{\n \"history\": {\n  \"issues\": {\n   \"labels\": \"performance\"\n  }\n },\n \"suites\": {\n  \"size\": {\n   \"build\": \"true\",\n   \"benchmarks\": {\n    \"name\": \"all\",\n    \"size\": \"index.js\"\n   },\n   \"on\": {\n    \"push\": true,\n    \"schedule\": \"0 3 * * *\"\n   }\n  }\n }\n}"},"configPlace":{"kind":"default-branch"},"isCustom":false,"layout":"default","pullHead":null,"statusNotes":[],"resultNotes":[],"suites":[{"request":{"name":"size","params":{},"sourceCommit":null},"privateSourceId":null,"failsOnWorse":false}]}', 'bisect', '6cd15ab0b2c009c32dc7a4e4a35a8a6f83baf1d7');
INSERT INTO runs VALUES (4, 1798595023787, NULL, '668dc272652b946c58c15f0079ceba9630feb334', 2, 2, 2, 'maintainer', 0, 1798595027000, 1798595027694, '{"asked":{"command":{"action":"run","targets":[],"pr":null,"at":null,"commits":[],"suites":[],"params":{},"config":null,"filters":[],"env":{},"profile":false,"perfEvents":[],"precise":false,"self":false,"harnessArguments":[],"snippet":null},"url":"http://127.0.0.1:46231/acme/widgets/pull/2#issuecomment-1798595023803"},"request":{"sides":[{"commit":"af111d1dae5916f1350b42eab5ff298dbe934ec0","label":"main"},{"commit":"668dc272652b946c58c15f0079ceba9630feb334","label":"PR"}],"snippet":null,"filters":[],"env":{},"precise":false,"harnessArguments":[],"config":"{\n \"history\": {\n  \"issues\": {\n   \"labels\": \"performance\"\n  }\n },\n \"suites\": {\n  \"size\": {\n   \"build\": \"true\",\n   \"benchmarks\": {\n    \"name\": \"all\",\n    \"size\": \"index.js\"\n   },\n   \"on\": {\n    \"push\": true,\n    \"schedule\": \"0 3 * * *\"\n   }\n  }\n }\n}"},"configPlace":{"kind":"default-branch"},"isCustom":false,"layout":"default","pullHead":"668dc272652b946c58c15f0079ceba9630feb334","statusNotes":[],"resultNotes":[],"suites":[{"request":{"name":"size","params":{},"sourceCommit":null},"privateSourceId":null,"failsOnWorse":false}]}', 'comment', 'd20f1925f54895ad2d018a4e3a141f8b0c741268');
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
INSERT INTO jobs VALUES (1, 1, 'size', '[]', 'a29049e6fa4fb74caf8e2b17cc8e58a0c100725e', 'done', 'worker-1', 1, 0, NULL, NULL, 1798595024990, 1798595025060, 1798595026032);
INSERT INTO jobs VALUES (2, 2, 'size', '[]', '6a237d13ae51e824bf93193b76b15ff19b380738', 'done', 'worker-1', 1, 0, NULL, NULL, 1798595026410, 1798595026427, 1798595026876);
INSERT INTO jobs VALUES (3, 3, 'size', '["linux","x64"]', '34a6dc507d7cce24b33c39d550806c126dcb8ac0', 'done', 'worker-1', 1, 0, NULL, NULL, 1798595026953, 1798595026960, 1798595027200);
INSERT INTO jobs VALUES (4, 4, 'size', '[]', '1e82b5113480c8c16875de583aca41677c605cac', 'queued', NULL, 0, 0, NULL, NULL, NULL, NULL, NULL);
CREATE TABLE checks (
    job_id INTEGER PRIMARY KEY REFERENCES jobs,
    name TEXT NOT NULL,
    marker TEXT NOT NULL,
    result TEXT,
    was_tried INTEGER NOT NULL DEFAULT 0,
    github_id INTEGER,
    shown TEXT
  ) STRICT;
INSERT INTO checks VALUES (1, 'perfbot / size (push)', '49db7cd6-3c53-49b9-9120-180bc4a3e401', '{"conclusion":"success","title":"1 same","summary":"### No change in 1 benchmark · `size`\n\n| Benchmark | Metric | `b8c9e40` | `e10261e` | Ratio | Verdict |\n| :-- | :-- | --: | --: | --: | :-- |\n| `all` | size | 1,000 B | 1,000 B | 1.00 | same |\n\n<sub>The values are exact. Took 1 s.</sub>\n\n- **Machine:** AMD EPYC (x64), 2 logical and 2 physical cores, 23.5 GiB; pinned to core 1\n- **System:** Debian GNU/Linux 12 (bookworm), kernel `Linux`; no container\n- **Commits:** [`b8c9e40`](http://127.0.0.1:46231/acme/widgets/commit/b8c9e406c426101deb41d186fa842900783ce742) and [`e10261e`](http://127.0.0.1:46231/acme/widgets/commit/e10261e4ce71fdc3f798a7068518d2b93b389226) ([compare](http://127.0.0.1:46231/acme/widgets/compare/b8c9e406c426101deb41d186fa842900783ce742...e10261e4ce71fdc3f798a7068518d2b93b389226))\n\n[Details](http://127.0.0.1:36311/runs/7d66d97620b53292c6f1f91b44a307ce4bd436bb?job=1) · [Artifacts (zip)](http://127.0.0.1:36311/jobs/a29049e6fa4fb74caf8e2b17cc8e58a0c100725e/artifacts.zip) · [Log](http://127.0.0.1:36311/jobs/a29049e6fa4fb74caf8e2b17cc8e58a0c100725e/log.txt) · kept until 2027-03-30 · [Manual](http://127.0.0.1:36311/manual)\n"}', 1, 1798595023793, 'completed');
INSERT INTO checks VALUES (2, 'perfbot / size (push)', '0eb7afa9-f05c-4a93-b643-dcc4b409bff4', '{"conclusion":"neutral","title":"1 worse","summary":"### 🔴 1 larger · `size`\n\n| Benchmark | Metric | `b8c9e40` | `af111d1` | Ratio | Verdict |\n| :-- | :-- | --: | --: | --: | :-- |\n| `all` | size | 1,000 B | 1,500 B | 1.50 (+500 B) | 🔴 **larger** |\n\n<sub>The values are exact. Took 0 s.</sub>\n\n- **Machine:** AMD EPYC (x64), 2 logical and 2 physical cores, 23.5 GiB; pinned to core 1\n- **System:** Debian GNU/Linux 12 (bookworm), kernel `Linux`; no container\n- **Commits:** [`b8c9e40`](http://127.0.0.1:46231/acme/widgets/commit/b8c9e406c426101deb41d186fa842900783ce742) and [`af111d1`](http://127.0.0.1:46231/acme/widgets/commit/af111d1dae5916f1350b42eab5ff298dbe934ec0) ([compare](http://127.0.0.1:46231/acme/widgets/compare/b8c9e406c426101deb41d186fa842900783ce742...af111d1dae5916f1350b42eab5ff298dbe934ec0))\n\n[Details](http://127.0.0.1:36311/runs/1acbb6193aff059810c470438ef926ea12ba6a7a?job=2) · [Artifacts (zip)](http://127.0.0.1:36311/jobs/6a237d13ae51e824bf93193b76b15ff19b380738/artifacts.zip) · [Log](http://127.0.0.1:36311/jobs/6a237d13ae51e824bf93193b76b15ff19b380738/log.txt) · kept until 2027-03-30 · [Manual](http://127.0.0.1:36311/manual)\n"}', 1, 1798595023796, 'completed');
INSERT INTO checks VALUES (4, 'perfbot / size', '775686e4-370a-434d-a09f-ee5f85151fba', NULL, 1, NULL, NULL);
CREATE TABLE schedules (
    repository_id INTEGER NOT NULL REFERENCES repositories,
    suite TEXT NOT NULL,
    lines TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    PRIMARY KEY (repository_id, suite)
  ) STRICT;
INSERT INTO schedules VALUES (1798595023787, 'size', '["0 3 * * *"]', 1798599600000);
CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    tag_sets TEXT NOT NULL,
    is_listening INTEGER NOT NULL,
    is_busy INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    lost_job_at INTEGER NOT NULL DEFAULT 0
  , token TEXT NOT NULL DEFAULT '') STRICT;
INSERT INTO workers VALUES ('worker-1', '39a16cb4-8764-4a7c-9d94-d95db1ea9d49', '[["x64","amd","milan","linux","debian12"]]', 0, 0, 1798595027543, 0, '');
CREATE TABLE turns (
    worker TEXT NOT NULL,
    requester TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (worker, requester)
  ) STRICT;
INSERT INTO turns VALUES ('worker-1', '#1798595023787', 1798595026940);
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
  , rank INTEGER GENERATED ALWAYS AS (
    CASE kind WHEN 'reaction' THEN 0 WHEN 'conclusion' THEN 2 WHEN 'edit' THEN 3 WHEN 'progress' THEN 3 ELSE 1 END)) STRICT;
INSERT INTO messages VALUES (1, NULL, 1798595023787, '{"kind":"progress","jobId":1}', '', 1798595024936, 0, 0, 1798595024983, NULL);
INSERT INTO messages VALUES (2, NULL, 1798595023787, '{"kind":"progress","jobId":1}', '', 1798595024990, 0, 0, 1798595025064, NULL);
INSERT INTO messages VALUES (3, NULL, 1798595023787, '{"kind":"conclusion","jobId":1}', '', 1798595026032, 0, 0, 1798595026083, NULL);
INSERT INTO messages VALUES (4, NULL, 1798595023787, '{"kind":"progress","jobId":2}', '', 1798595026372, 0, 0, 1798595026435, NULL);
INSERT INTO messages VALUES (5, NULL, 1798595023787, '{"kind":"progress","jobId":2}', '', 1798595026410, 0, 0, 1798595026456, NULL);
INSERT INTO messages VALUES (6, NULL, 1798595023787, '{"kind":"conclusion","jobId":2}', '', 1798595026876, 0, 0, 1798595026923, NULL);
INSERT INTO messages VALUES (7, 1, NULL, '{"kind":"issue","title":"[Perf] Linux/x64: 1 Regression on 2026-12-30","body":"**Caused by [`af111d1`](http://127.0.0.1:46231/acme/widgets/commit/af111d1dae5916f1350b42eab5ff298dbe934ec0)** by @maintainer: Update index.js\n\n1 regression on `main`, in `all`, `size`: 1,000 B → 1,500 B, ratio 1.50.\n\n## Run information\n\n| Name | Value |\n| --- | --- |\n| Architecture | `x64`, `AMD EPYC` |\n| OS | `Debian GNU/Linux 12 (bookworm)` |\n| Suite | `size` |\n| Baseline | [e10261e4ce71fdc3f798a7068518d2b93b389226](http://127.0.0.1:46231/acme/widgets/commit/e10261e4ce71fdc3f798a7068518d2b93b389226) |\n| Compare | [af111d1dae5916f1350b42eab5ff298dbe934ec0](http://127.0.0.1:46231/acme/widgets/commit/af111d1dae5916f1350b42eab5ff298dbe934ec0) |\n| Diff | [`e10261e...af111d1`](http://127.0.0.1:46231/acme/widgets/compare/e10261e4ce71fdc3f798a7068518d2b93b389226...af111d1dae5916f1350b42eab5ff298dbe934ec0) |\n| Artifacts | [Both sides'' logs, samples and kept files](http://127.0.0.1:36311/jobs/34a6dc507d7cce24b33c39d550806c126dcb8ac0/artifacts.zip) · [Log](http://127.0.0.1:36311/jobs/34a6dc507d7cce24b33c39d550806c126dcb8ac0/log.txt) |\n\n### Regressions in `size`\n\n| Benchmark | Baseline | Test | Test/Base | Usual noise |\n| --- | --- | --- | --- | --- |\n| `all`, `size` | 1,000 B | 1,500 B | 1.50 | none |\n\n### Repro\n\n```sh\ngit clone http://127.0.0.1:46231/acme/widgets.git repository && cd repository\ncurl -fsSLO http://127.0.0.1:36311/jobs/34a6dc507d7cce24b33c39d550806c126dcb8ac0/artifacts.zip && unzip -qo artifacts.zip perfbot.yml\nperfbot run --base e10261e4ce71fdc3f798a7068518d2b93b389226 --head af111d1dae5916f1350b42eab5ff298dbe934ec0 --suite size --filter all --config perfbot.yml\n```\n\n## Evidence\n\n### `all`, `size` on `linux_x64`\n\n<details open><summary>History, histogram and detection logic</summary>\n\n![History, also given as text below](http://127.0.0.1:36311/charts/453ec40d3591bc34910aef3e418a08f9c12223fc.svg)\n\n```\n▁▁█   ▁ 1,000 B  █ 1,500 B\n  ^\n3 results, from b8c9e40 to af111d1.\nAt af111d1: 1,000 B → 1,500 B (+50.0%)\n```\n\n![Histogram, also given as text below](http://127.0.0.1:36311/charts/bc2042ff2a88fae480604a553722101df72987c0.svg)\n\n```\n   From  Baseline                    Compare\n1,000 B  ████████████████████ 3\n1,050 B\n1,100 B\n1,150 B\n1,200 B\n1,250 B\n1,300 B\n1,350 B\n1,400 B\n1,450 B                              ████████████████████ 2\n\nBaseline: median 1,000 B of 3\nCompare: median 1,500 B of 2\n```\n\n| Check | Outcome | Numbers |\n| --- | --- | --- |\n| Nomination: anchor | passed | The newest push is 50% above the last settled level, with no noise. A change counts from 2%. |\n| Confirmation | worse | [`af111d1`](http://127.0.0.1:46231/acme/widgets/commit/af111d1dae5916f1350b42eab5ff298dbe934ec0) against [`e10261e`](http://127.0.0.1:46231/acme/widgets/commit/e10261e4ce71fdc3f798a7068518d2b93b389226): ratio 1.50. |\n\n</details>\n\nI close this issue when the benchmarks recover. If you close it, I leave it closed.\n\n[Manual](http://127.0.0.1:36311/manual)","labels":["performance"]}', '80b9a216-d044-422d-be21-74fa121472dc', 1798595027328, 1, 0, 1798595027392, NULL);
INSERT INTO messages VALUES (8, NULL, 1798595023787, '{"kind":"progress","jobId":4}', '', 1798595027694, 1, 1798595028219, NULL, NULL);
INSERT INTO messages VALUES (9, 2, NULL, '{"runId":4,"commentId":1798595023805,"shown":"**[Run 4](http://127.0.0.1:36311/runs/d20f1925f54895ad2d018a4e3a141f8b0c741268)** measures `PR` ([`668dc27`](http://127.0.0.1:46231/acme/widgets/commit/668dc272652b946c58c15f0079ceba9630feb334)) against `main` ([`af111d1`](http://127.0.0.1:46231/acme/widgets/commit/af111d1dae5916f1350b42eab5ff298dbe934ec0)), [as asked](http://127.0.0.1:46231/acme/widgets/pull/2#issuecomment-1798595023803).\n\n| Suite | Target | Status | Time left | Log |\n| --- | --- | --- | --- | --- |\n| `size` | any worker | Waiting: its workers are away |  |  |\n\nA target fails when its workers have been away for 30 min.\n\nEach result comes as a new comment. `@perfbot cancel` stops the run.","kind":"edit"}', 'fa64b9f9-a6b8-479c-a407-395efa4d5adc', 1798595027694, 0, 1798595028403, NULL, NULL);
INSERT INTO messages VALUES (10, 2, NULL, '{"kind":"reaction","to":{"kind":"comment","id":1798595023803},"reaction":"eyes"}', 'dddd141c-4d96-4d44-b406-7a7fac53b6ac', 1798595027693, 1, 0, 1798595027705, NULL);
CREATE TABLE branches (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    name TEXT NOT NULL,
    UNIQUE (repository_id, name)
  ) STRICT;
INSERT INTO branches VALUES (1, 1798595023787, 'main');
CREATE TABLE branch_commits (
    id INTEGER PRIMARY KEY,
    branch_id INTEGER NOT NULL REFERENCES branches,
    commit_id TEXT NOT NULL,
    position INTEGER, -- Null when it is not among the tip's first parents, as after a forced push.
    title TEXT NOT NULL,
    at INTEGER,
    UNIQUE (branch_id, commit_id)
  ) STRICT;
INSERT INTO branch_commits VALUES (1, 1, 'e10261e4ce71fdc3f798a7068518d2b93b389226', 1, 'Update notes.txt', 1798595024000);
INSERT INTO branch_commits VALUES (2, 1, 'b8c9e406c426101deb41d186fa842900783ce742', 0, 'Initial commit', 1798595023000);
INSERT INTO branch_commits VALUES (3, 1, 'af111d1dae5916f1350b42eab5ff298dbe934ec0', 2, 'Update index.js', 1798595024000);
CREATE TABLE anchors (
    branch_id INTEGER NOT NULL REFERENCES branches,
    suite TEXT NOT NULL,
    target TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    PRIMARY KEY (branch_id, suite, target)
  ) STRICT;
INSERT INTO anchors VALUES (1, 'size', '', 'af111d1dae5916f1350b42eab5ff298dbe934ec0');
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY,
    branch_id INTEGER NOT NULL REFERENCES branches,
    suite TEXT NOT NULL,
    machine TEXT NOT NULL,
    news INTEGER NOT NULL DEFAULT 0, -- How much has happened since it was last checked for changes.
    UNIQUE (branch_id, suite, machine)
  ) STRICT;
INSERT INTO tracks VALUES (1, 1, 'size', 'linux_x64', 0);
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
INSERT INTO measurements VALUES (1, 1, 1, 'b8c9e406c426101deb41d186fa842900783ce742', 'AMD EPYC', 'Debian GNU/Linux 12 (bookworm)', '5dbb5a4817cc59f9');
INSERT INTO measurements VALUES (1, 2, 1, NULL, 'AMD EPYC', 'Debian GNU/Linux 12 (bookworm)', '5dbb5a4817cc59f9');
INSERT INTO measurements VALUES (1, 3, 2, 'b8c9e406c426101deb41d186fa842900783ce742', 'AMD EPYC', 'Debian GNU/Linux 12 (bookworm)', '5dbb5a4817cc59f9');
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
INSERT INTO series VALUES (1, 1, 'all', 'size', 'B', 'smaller', 0.0, 'af111d1dae5916f1350b42eab5ff298dbe934ec0', 1500.0, NULL);
CREATE TABLE points (
    series_id INTEGER NOT NULL REFERENCES series,
    commit_row INTEGER NOT NULL REFERENCES branch_commits,
    value REAL NOT NULL,
    measured REAL, -- Null when it was imported, as are the rest.
    level REAL,
    error REAL,
    PRIMARY KEY (series_id, commit_row)
  ) STRICT, WITHOUT ROWID;
INSERT INTO points VALUES (1, 1, 1000.0, 1000.0, 1000.0, 0.0);
INSERT INTO points VALUES (1, 2, 1000.0, 1000.0, 1000.0, 0.0);
INSERT INTO points VALUES (1, 3, 1500.0, 1500.0, 1500.0, 0.0);
CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    repository_id INTEGER NOT NULL REFERENCES repositories,
    track_id INTEGER REFERENCES tracks, -- Null for one that a person asked for.
    requester TEXT COLLATE NOCASE,
    plan TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    ended_at INTEGER
  ) STRICT;
INSERT INTO searches VALUES (1, 1798595023787, 1, NULL, '{"commits":["e10261e4ce71fdc3f798a7068518d2b93b389226","af111d1dae5916f1350b42eab5ff298dbe934ec0"],"run":{"branch":"main","threadId":null,"pull":null,"writtenAt":1798595026891,"plan":{"asked":null,"request":{"sides":[{"commit":"b8c9e406c426101deb41d186fa842900783ce742","label":"b8c9e40"},{"commit":"af111d1dae5916f1350b42eab5ff298dbe934ec0","label":"af111d1"}],"snippet":null,"filters":[],"env":{},"precise":false,"harnessArguments":[],"config":"{\n \"history\": {\n  \"issues\": {\n   \"labels\": \"performance\"\n  }\n },\n \"suites\": {\n  \"size\": {\n   \"build\": \"true\",\n   \"benchmarks\": {\n    \"name\": \"all\",\n    \"size\": \"index.js\"\n   },\n   \"on\": {\n    \"push\": true,\n    \"schedule\": \"0 3 * * *\"\n   }\n  }\n }\n}"},"configPlace":{"kind":"default-branch"},"isCustom":false,"layout":"default","pullHead":null,"statusNotes":[],"resultNotes":[]}},"suite":{"request":{"name":"size","params":{},"sourceCommit":null},"privateSourceId":null,"failsOnWorse":false},"target":["linux","x64"],"threshold":0.02,"nominations":[{"seriesId":1,"benchmark":"all","metric":"size","amount":0.4054651081081644,"checks":[{"name":"anchor","passed":true,"reason":"The newest push is 50% above the last settled level, with no noise. A change counts from 2%."}]}]}', 1798595026891, 1798595027207);
CREATE TABLE search_steps (
    job_id INTEGER PRIMARY KEY REFERENCES jobs,
    search_id INTEGER NOT NULL REFERENCES searches,
    base INTEGER NOT NULL, -- Indexes into the search's commits.
    head INTEGER NOT NULL,
    report TEXT
  ) STRICT;
INSERT INTO search_steps VALUES (3, 1, 0, 1, '{"schemaVersion":1,"startedAt":"2026-12-30T01:43:46.957Z","seconds":0.185,"suite":{"name":"size","params":{},"source":null,"sharedFiles":[]},"machine":{"architecture":"x64","cpu":"AMD EPYC","logicalCores":2,"physicalCores":2,"memoryBytes":25273536512,"kernel":"Linux","system":"Debian GNU/Linux 12 (bookworm)","sandbox":"process","image":null,"pinnedCores":[1]},"runtime":[],"rule":{"confidence":0.95,"changeBound":0.01,"sameBound":0.03},"comparisons":[{"base":{"commit":"e10261e4ce71fdc3f798a7068518d2b93b389226","label":"e10261e"},"head":{"commit":"af111d1dae5916f1350b42eab5ff298dbe934ec0","label":"af111d1"},"results":[{"name":"all","metric":"size","unit":"B","direction":"smaller","threshold":0,"base":1000,"head":1500,"ratio":1.5,"interval":[1.5,1.5],"smallestChange":0,"difference":500,"verdict":"worse","baseError":null,"headError":null,"pairs":1,"warnings":[],"failure":null}],"logs":[]}],"failures":[],"warnings":[]}');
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
INSERT INTO findings VALUES (1, 1, 'regression', 'e10261e4ce71fdc3f798a7068518d2b93b389226', 'af111d1dae5916f1350b42eab5ff298dbe934ec0', NULL, 1798595027206, 'open', 0, NULL, 1, 1798595027328);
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
INSERT INTO changes VALUES (1, 1, 1, 1, 3, 'e10261e4ce71fdc3f798a7068518d2b93b389226', 'af111d1dae5916f1350b42eab5ff298dbe934ec0', '{"name":"all","metric":"size","unit":"B","direction":"smaller","threshold":0,"base":1000,"head":1500,"ratio":1.5,"interval":[1.5,1.5],"smallestChange":0,"difference":500,"verdict":"worse","baseError":null,"headError":null,"pairs":1,"warnings":[],"failure":null}', 0.0, NULL, 'found');
CREATE TABLE charts (link TEXT PRIMARY KEY, svg TEXT NOT NULL) STRICT;
INSERT INTO charts VALUES ('453ec40d3591bc34910aef3e418a08f9c12223fc', '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="280" viewBox="0 0 720 280" role="img" font-family="system-ui, sans-serif" font-size="12">
<title>all, size</title>
<desc>3 results, from b8c9e40 to af111d1. At af111d1: 1,000 B → 1,500 B (+50.0%)</desc>
<rect x="0.5" y="0.5" width="719" height="279" rx="6" fill="#fff" stroke="#d1d9e0"/>
<text x="14" y="22" fill="#1f2328" font-size="13" font-weight="600">all, size</text>
<line x1="96" x2="700" y1="244" y2="244" stroke="#d1d9e0"/>
<text x="90" y="248" fill="#59636e" text-anchor="end">1,000 B</text>
<line x1="96" x2="700" y1="204" y2="204" stroke="#d1d9e0"/>
<text x="90" y="208" fill="#59636e" text-anchor="end">1,100 B</text>
<line x1="96" x2="700" y1="164" y2="164" stroke="#d1d9e0"/>
<text x="90" y="168" fill="#59636e" text-anchor="end">1,200 B</text>
<line x1="96" x2="700" y1="124" y2="124" stroke="#d1d9e0"/>
<text x="90" y="128" fill="#59636e" text-anchor="end">1,300 B</text>
<line x1="96" x2="700" y1="84" y2="84" stroke="#d1d9e0"/>
<text x="90" y="88" fill="#59636e" text-anchor="end">1,400 B</text>
<line x1="96" x2="700" y1="44" y2="44" stroke="#d1d9e0"/>
<text x="90" y="48" fill="#59636e" text-anchor="end">1,500 B</text>
<text x="196.7" y="264" fill="#59636e" text-anchor="middle">b8c9e40</text>
<text x="398" y="264" fill="#59636e" text-anchor="middle">e10261e</text>
<text x="599.3" y="264" fill="#59636e" text-anchor="middle">af111d1</text>
<circle cx="196.7" cy="244" r="2.5" fill="#0969da"/>
<circle cx="398" cy="244" r="2.5" fill="#0969da"/>
<circle cx="599.3" cy="44" r="2.5" fill="#0969da"/>
<line x1="498.7" x2="498.7" y1="44" y2="244" stroke="#bc4c00" stroke-dasharray="4 3"/>
<polyline points="96.0,244.0 498.7,244.0 498.7,44.0 700.0,44.0" fill="none" stroke="#bc4c00" stroke-width="1.5"/>
<text x="498.7" y="39" fill="#bc4c00" text-anchor="middle">+50.0%</text>
</svg>
');
INSERT INTO charts VALUES ('bc2042ff2a88fae480604a553722101df72987c0', '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="280" viewBox="0 0 720 280" role="img" font-family="system-ui, sans-serif" font-size="12">
<title>all, size</title>
<desc>Baseline: median 1,000 B of 3. Compare: median 1,500 B of 2</desc>
<rect x="0.5" y="0.5" width="719" height="279" rx="6" fill="#fff" stroke="#d1d9e0"/>
<text x="14" y="22" fill="#1f2328" font-size="13" font-weight="600">all, size</text>
<line x1="66" x2="66" y1="58" y2="248" stroke="#d1d9e0"/>
<text x="66" y="264" fill="#59636e" text-anchor="middle">1,000 B</text>
<line x1="186.8" x2="186.8" y1="58" y2="248" stroke="#d1d9e0"/>
<text x="186.8" y="264" fill="#59636e" text-anchor="middle">1,100 B</text>
<line x1="307.6" x2="307.6" y1="58" y2="248" stroke="#d1d9e0"/>
<text x="307.6" y="264" fill="#59636e" text-anchor="middle">1,200 B</text>
<line x1="428.4" x2="428.4" y1="58" y2="248" stroke="#d1d9e0"/>
<text x="428.4" y="264" fill="#59636e" text-anchor="middle">1,300 B</text>
<line x1="549.2" x2="549.2" y1="58" y2="248" stroke="#d1d9e0"/>
<text x="549.2" y="264" fill="#59636e" text-anchor="middle">1,400 B</text>
<line x1="670" x2="670" y1="58" y2="248" stroke="#d1d9e0"/>
<text x="670" y="264" fill="#59636e" text-anchor="middle">1,500 B</text>
<rect x="66" y="34" width="10" height="10" fill="#0969da"/>
<text x="81" y="43" fill="#1f2328" text-anchor="start">Baseline: median 1,000 B of 3</text>
<rect x="66" y="58" width="11.1" height="186" fill="#0969da"/>
<rect x="368" y="34" width="10" height="10" fill="#bc4c00"/>
<text x="383" y="43" fill="#1f2328" text-anchor="start">Compare: median 1,500 B of 2</text>
<rect x="657.9" y="58" width="11.1" height="186" fill="#bc4c00"/>
<line x1="66" x2="670" y1="244" y2="244" stroke="#59636e"/>
</svg>
');
CREATE TABLE job_summaries (job_id INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, summary TEXT NOT NULL) STRICT;
INSERT INTO job_summaries VALUES (1, '{"headline":"No change in 1 benchmark","verdict":"same","reason":null,"stoppedAt":null}');
INSERT INTO job_summaries VALUES (2, '{"headline":"1 larger","verdict":"worse","reason":null,"stoppedAt":null}');
INSERT INTO job_summaries VALUES (3, '{"headline":"1 larger","verdict":"worse","reason":null,"stoppedAt":null}');
CREATE TABLE worker_tokens (name TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, created_at INTEGER NOT NULL) STRICT;
CREATE TABLE job_files (job_id INTEGER PRIMARY KEY REFERENCES jobs, bytes INTEGER NOT NULL, removed_at INTEGER) STRICT;
CREATE INDEX deliveries_pending ON deliveries (id, due_at) WHERE payload IS NOT NULL;
CREATE INDEX deliveries_by_age ON deliveries (received_at);
CREATE INDEX threads_by_tracked ON threads (tracked_thread_id) WHERE tracked_thread_id IS NOT NULL;
CREATE INDEX commands_by_thread ON commands (thread_id);
CREATE INDEX runs_by_thread ON runs (thread_id);
CREATE INDEX runs_by_reply_thread ON runs (reply_thread_id);
CREATE INDEX runs_by_head ON runs (repository_id, head_commit);
CREATE INDEX runs_by_requester ON runs (requester, created_at);
CREATE INDEX jobs_by_run ON jobs (run_id);
CREATE INDEX jobs_unfinished ON jobs (id) WHERE ended_at IS NULL;
CREATE INDEX schedules_by_time ON schedules (due_at);
CREATE INDEX messages_pending ON messages (thread_id, id) WHERE done_at IS NULL;
CREATE INDEX messages_by_run ON messages (run_id) WHERE done_at IS NULL;
CREATE INDEX runs_by_origin ON runs (repository_id, origin);
CREATE INDEX branch_commits_in_order ON branch_commits (branch_id, position);
CREATE INDEX searches_unfinished ON searches (track_id) WHERE ended_at IS NULL;
CREATE INDEX searches_by_requester ON searches (requester, created_at) WHERE requester IS NOT NULL;
CREATE INDEX search_steps_by_search ON search_steps (search_id);
CREATE INDEX findings_by_branch ON findings (branch_id, state);
CREATE INDEX findings_by_thread ON findings (thread_id) WHERE thread_id IS NOT NULL;
CREATE INDEX findings_due ON findings (id) WHERE is_due;
CREATE INDEX changes_by_finding ON changes (finding_id);
CREATE INDEX changes_by_series ON changes (series_id);
CREATE UNIQUE INDEX runs_by_link ON runs (page_link);
CREATE INDEX runs_by_repository ON runs (repository_id, id);
CREATE INDEX job_files_kept ON job_files (job_id) WHERE removed_at IS NULL;
CREATE INDEX jobs_by_worker ON jobs (worker) WHERE ended_at IS NULL;
CREATE INDEX messages_in_turn ON messages (rank, due_at) WHERE done_at IS NULL;
