# Posts the results of a fork's pull request, whose own run can't write. Without this file they are only in that run's summary.
name: perfbot for forks

on: # zizmor: ignore[dangerous-triggers] It checks out nothing, and reads the run's report only as data.
  workflow_run:
    workflows: [perfbot]
    types: [completed]

permissions: {}

concurrency:
  group: perfbot-forks-${{ github.event.workflow_run.id }}

jobs:
  report:
    name: Report
    if: >-
      github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled' &&
      (github.event.workflow_run.head_repository.full_name != github.repository ||
      github.event.workflow_run.actor.login == 'dependabot[bot]')
    runs-on: ubuntu-latest
    permissions:
      actions: read # to download the report
      contents: read
      pull-requests: write # to comment
    steps:
      - uses: PERFBOT_ACTION
        with:
          step: report
