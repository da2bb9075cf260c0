# For C#, with perf and .NET 8:  docker build --tag perfbot-dotnet - < infra/images/dotnet.Dockerfile
FROM ubuntu:24.04

# The older runtime is for `--runtimes net8.0`. Builds that stamp versions want git. Ubuntu's `perf` is a script that
# looks for the host's kernel version, so the program itself goes on the path.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends dotnet-sdk-10.0 dotnet-runtime-8.0 ca-certificates git linux-tools-generic \
 && ln --symbolic /usr/lib/linux-tools/*/perf /usr/local/bin/perf \
 && rm -rf /var/lib/apt/lists/*

ENV DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
