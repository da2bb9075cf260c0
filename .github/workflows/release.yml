# Releases the version in package.json: the Action's tags, the npm package and the images. CONTRIBUTING.md has the settings.
name: Release

on: workflow_dispatch

permissions: {}

concurrency:
  group: release

defaults:
  run:
    shell: bash

jobs:
  # Main holds no bundle, so the built Action is a commit of its own, which only the tags name.
  action:
    name: Action
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    permissions:
      contents: write # to push the tags
    outputs:
      version: ${{ steps.tag.outputs.version }}
      commit: ${{ steps.tag.outputs.commit }}
    steps:
      - &checkout
        name: Check out
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh repo clone "$GITHUB_REPOSITORY" . -- --quiet && git checkout --quiet "$GITHUB_SHA"
      - name: Build
        run: |
          npm ci --ignore-scripts
          npm run build
          node infra/dev/pack-action.mjs "$RUNNER_TEMP/action"
          for system in linux-arm64 win32-x64 darwin-arm64; do
            npm ci --ignore-scripts --os="${system%-*}" --cpu="${system#*-}"
            cp --recursive node_modules/@esbuild/* "$RUNNER_TEMP/action/node_modules/@esbuild/"
          done
      - name: Tag
        id: tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=$(node --print "require('./package.json').version")
          cd "$RUNNER_TEMP/action"
          git init --quiet
          git add --all --force
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "Build $version from $GITHUB_SHA"
          gh auth setup-git
          git push --atomic "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "HEAD:refs/tags/v$version" "+HEAD:refs/tags/v${version%%.*}"
          printf 'version=%s\ncommit=%s\n' "$version" "$(git rev-parse HEAD)" >> "$GITHUB_OUTPUT"

  package:
    name: npm package
    needs: action
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write # for npm's trusted publishing
    steps:
      - *checkout
      - name: Publish
        env:
          ACTION: ${{ github.repository }}@${{ needs.action.outputs.commit }}
        run: |
          npm ci --ignore-scripts
          npm pkg set "action=$ACTION" --workspace @perfbot/cli
          npm pkg set "repository=github:$GITHUB_REPOSITORY"
          npm pkg delete private
          npx --yes "$(node --print "require('./package.json').packageManager")" publish

  images:
    name: Images for ${{ matrix.architecture }}
    needs: action
    strategy:
      matrix:
        include:
          - { architecture: amd64, runner: ubuntu-24.04 }
          - { architecture: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    permissions: &packages
      contents: read
      packages: write # to push the images
    env:
      IMAGE: ${{ vars.IMAGE }}
      TAG: ${{ needs.action.outputs.version }}-${{ matrix.architecture }}
    steps:
      - *checkout
      - &log-in
        name: Log in
        env:
          TOKEN: ${{ github.token }}
        run: docker login "${IMAGE%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
      - name: Build and push
        run: |
          docker build --push --file infra/Dockerfile --tag "$IMAGE:$TAG" .
          docker build --push --tag "$IMAGE-node:$TAG" - < infra/images/node.Dockerfile
          docker build --push --tag "$IMAGE-dotnet:$TAG" - < infra/images/dotnet.Dockerfile

  manifests:
    name: One name for both architectures
    needs: [action, images]
    runs-on: ubuntu-24.04
    permissions: *packages
    env:
      IMAGE: ${{ vars.IMAGE }}
      VERSION: ${{ needs.action.outputs.version }}
    steps:
      - *log-in
      - name: Join
        run: |
          for name in "$IMAGE" "$IMAGE-node" "$IMAGE-dotnet"; do
            docker buildx imagetools create --tag "$name:$VERSION" --tag "$name:latest" "$name:$VERSION-amd64" "$name:$VERSION-arm64"
          done
