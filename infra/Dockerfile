# The server and the worker, for amd64 and arm64:  docker build --file infra/Dockerfile --tag perfbot .
ARG BASE=node:22-bookworm-slim

# Built on the target's own architecture, since SQLite and esbuild come as native packages.
FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts \
 && npm pack --silent \
 && npm ci --ignore-scripts --omit=dev \
 && mkdir /opt/perfbot \
 && tar --extract --file perfbot-*.tgz --strip-components=1 --directory /opt/perfbot \
 && mv node_modules /opt/perfbot/

FROM ${BASE}
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git git-lfs \
 && rm -rf /var/lib/apt/lists/* \
 && install --directory --owner=1000 --group=1000 --mode=700 /etc/perfbot /var/lib/perfbot \
 && ln --symbolic /opt/perfbot/apps/cli/bin/perfbot.js /usr/local/bin/perfbot
COPY --from=build /opt/perfbot /opt/perfbot

ENV XDG_CONFIG_HOME=/etc PERFBOT_DATA_DIR=/var/lib/perfbot/data PERFBOT_HOST=0.0.0.0
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["perfbot"]
CMD ["serve"]
