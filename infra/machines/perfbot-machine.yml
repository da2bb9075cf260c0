# Lends a runner to a perfbot server for one job. Copy it, as it is, to .github/workflows in a repository that has no
# other workflow, no secret and no cloud that trusts it: the job's code is a stranger's.
name: perfbot machine
# The server knows the run by this title.
run-name: ${{ inputs.machine }}

on:
  workflow_dispatch:
    inputs:
      machine:
        description: The machine's name
        required: true
      server:
        description: The server's address
        required: true
      runner:
        description: The runner's label
        required: true
      minutes:
        description: How long the machine may live
        required: true

permissions: {}

# A dispatch that was repeated waits for the first, and is then turned away.
concurrency:
  group: ${{ inputs.machine }}

jobs:
  work:
    name: Work on ${{ inputs.runner }}
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ fromJSON(inputs.minutes) }}
    permissions:
      id-token: write # to prove to the server which run this is
    steps:
      - name: Get perfbot from the server, and run its job
        shell: node {0}
        env:
          PERFBOT_SERVER_URL: ${{ inputs.server }}
          PERFBOT_MACHINE: ${{ inputs.machine }}
        run: |
          async function boot(tries) {
            const answer = await fetch(`${process.env.PERFBOT_SERVER_URL}/api/machine/boot.mjs`, { redirect: 'error' }).catch(String);
            if (answer.ok) return import(`data:text/javascript,${encodeURIComponent(await answer.text())}`);
            if (tries === 1) throw new Error(`The server gave no boot script: ${answer.status ?? answer}`);
            await new Promise((resolve) => setTimeout(resolve, 10_000));
            return boot(tries - 1);
          }
          boot(30);
