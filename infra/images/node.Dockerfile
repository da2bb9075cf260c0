# For JavaScript, TypeScript, C and C++:  docker build --tag perfbot-node - < infra/images/node.Dockerfile
ARG BASE=node:22-bookworm-slim
FROM ${BASE}

# Native addons want a compiler and Python, and perfbot's timer and fence want Perl.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates g++ git linux-perf make perl python3 \
 && rm -rf /var/lib/apt/lists/*

# Node's own images hold a Yarn, whose link this replaces.
RUN npm install --global --force pnpm@10 yarn@1 && npm cache clean --force
