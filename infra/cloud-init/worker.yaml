#cloud-config
# A worker on Debian 13, amd64 or arm64. Fill in the three values in capitals.
package_update: true
packages: [docker.io, docker-cli, git, git-lfs, nodejs, npm]

write_files:
  - path: /var/lib/perfbot/.config/perfbot/perfbot.env
    permissions: "0600"
    content: |
      PERFBOT_SERVER_URL=SERVER-ADDRESS
      PERFBOT_WORKER_TOKEN=WORKER-TOKEN
      PERFBOT_NODE_IMAGE=perfbot-node

runcmd:
  - set -e
  - useradd --system --home-dir /var/lib/perfbot --groups docker perfbot
  - chown --recursive perfbot:perfbot /var/lib/perfbot
  - git clone --depth 1 GIT-ADDRESS /opt/perfbot
  - cd /opt/perfbot
  - export HOME=/root
  - npm ci --ignore-scripts
  - npm run build
  - ln --symbolic /opt/perfbot/apps/cli/bin/perfbot.js /usr/local/bin/perfbot
  - docker build --tag perfbot-node - < infra/images/node.Dockerfile
  - systemctl enable --now /opt/perfbot/infra/systemd/perfbot-worker.service
