name: perfbot
description: Compare the speed of a pull request with its base, with a verdict that holds on a shared runner
branding:
  icon: activity
  color: blue

inputs:
  step:
    description: >-
      `plan` decides what to measure, and answers a comment. `measure` runs the benchmarks: give its job no secret, and
      no token that can write. `report` posts the results. With no `plan`, `measure` does without the other two.
    default: measure
  plan:
    description: For `measure` and `report`, the `plan` that the first step gave.
  job:
    description: For `measure`, the `id` of one of the `jobs` that the first step gave.
  runners:
    description: For `plan`, a line for each kind of machine, with its tags and its runner's label. The first is the default.
    default: |
      linux_x64: ubuntu-latest
      linux_arm64: ubuntu-24.04-arm
      windows_x64: windows-latest
      macos_arm64: macos-latest
  shards:
    description: For `plan`, how many runners of each kind share the benchmarks.
    default: "1"
  name:
    description: For `plan`, what follows the `@` in a command.
    default: perfbot
  sandbox:
    description: For `measure`, `docker` or `process`. By default it is containers where they can be had.
  fail-on:
    description: For the last step, `worse` fails the job where something is slower, or could not be compared.
  token:
    description: The job's token.
    default: ${{ github.token }}

outputs:
  plan:
    description: What to measure, with its commits pinned. It is empty where there is nothing.
  jobs:
    description: A matrix's `include`, as JSON. Each job has an `id`, a `name` and a `runner`.

runs:
  using: node24
  main: apps/action/bin/action.js
