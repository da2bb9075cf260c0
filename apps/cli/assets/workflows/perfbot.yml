# Measures each pull request and each push to the default branch, and answers `@perfbot` in a comment.
name: perfbot

on:
  pull_request:
  push:
    branches: [DEFAULT_BRANCH]
  issue_comment:
    types: [created]

permissions: {}

# A new push to a pull request replaces its run. No other run is dropped, and repeating an old one replaces none.
concurrency:
  group: perfbot-${{ github.run_attempt == '1' && github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  # Decides what to measure, and answers a command. It runs none of the repository's code.
  plan:
    name: Plan
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '@perfbot')
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: write # to answer in an issue
      pull-requests: write # to answer in a pull request
    outputs:
      plan: ${{ steps.plan.outputs.plan }}
      jobs: ${{ steps.plan.outputs.jobs }}
    steps:
      - id: plan
        uses: PERFBOT_ACTION
        with:
          step: plan
          shards: 1

  # Runs the code under test. Give this job no secret, no cache and no permission to write.
  measure:
    name: Measure on ${{ matrix.name }}
    needs: plan
    if: needs.plan.outputs.plan != ''
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.jobs || '[]') }}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    steps:
      - uses: PERFBOT_ACTION
        with:
          step: measure
          plan: ${{ needs.plan.outputs.plan }}
          job: ${{ matrix.id }}

  # Posts the results. It runs none of the repository's code.
  report:
    name: Report
    needs: [plan, measure]
    # A skipped job would pass as a required check.
    if: >-
      always() &&
      (needs.plan.outputs.plan != '' || (github.event_name == 'pull_request' && needs.plan.result != 'success'))
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: write # to answer in an issue, and to file a regression
      pull-requests: write # to comment
    steps:
      - uses: PERFBOT_ACTION
        with:
          step: report
          plan: ${{ needs.plan.outputs.plan }}
          # fail-on: worse
