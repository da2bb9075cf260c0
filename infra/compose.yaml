# A server, its Redis and one worker on a Linux machine. docs/deploying.md has the steps.
name: perfbot

# Workers lock cores, and fence builds off from this machine's addresses, in its own network namespace.
x-service: &service
  network_mode: host
  restart: unless-stopped

x-perfbot: &perfbot
  <<: *service
  image: perfbot
  pull_policy: never
  init: true
  env_file: .env

services:
  redis:
    <<: *service
    image: ${REDIS_IMAGE:-redis:7-bookworm}
    command:
      - redis-server
      - --bind
      - ${REDIS_HOST:-127.0.0.1}
      - --port
      - ${REDIS_PORT:-6379}
      - --requirepass
      - ${REDIS_PASSWORD:?set it in infra/.env}
      - --maxmemory-policy
      - noeviction
      - --save
      - ""

  server:
    <<: *perfbot
    build:
      context: ..
      dockerfile: infra/Dockerfile
    command: serve
    depends_on: [redis]
    environment:
      PERFBOT_HOST: ${PERFBOT_HOST:-127.0.0.1}
      PERFBOT_REDIS_URL: redis://:${REDIS_PASSWORD}@${REDIS_HOST:-127.0.0.1}:${REDIS_PORT:-6379}
      PERFBOT_WORKER_TOKEN: ${PERFBOT_WORKER_TOKEN:?set it in infra/.env}
    volumes:
      - settings:/etc/perfbot
      - data:/var/lib/perfbot
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - fetch('http://127.0.0.1:${PERFBOT_PORT:-3000}/readyz').then((reply) => process.exit(Number(!reply.ok)))
      interval: 10s

  worker:
    <<: *perfbot
    command: worker
    # It hands each job's files to `nobody`. The engine's socket is worth root in any case.
    user: root
    depends_on:
      server:
        condition: service_healthy
    environment:
      PERFBOT_SERVER_URL: http://127.0.0.1:${PERFBOT_PORT:-3000}
      # It gets a Redis user of its own from the server.
      REDIS_PASSWORD: ""
      PERFBOT_CACHE_DIR: &cache ${PERFBOT_CACHE_DIR:-/var/cache/perfbot}
    volumes:
      - ${ENGINE_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      # The engine mounts jobs' folders by their paths, so both must see the same one.
      - { type: bind, source: *cache, target: *cache, bind: { create_host_path: true } }
      # The kernel's accounts of how long each job waited for a core.
      - /sys/fs/cgroup:/sys/fs/cgroup:ro
    # Long enough to finish a job.
    stop_grace_period: 4h

volumes:
  settings:
  data:
