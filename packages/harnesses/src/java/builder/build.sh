# Runs Maven or Gradle: build.sh maven|gradle FOLDER ARGUMENT...
# FOLDER is the one that may have a wrapper. What the tool prints is also left in $PERFBOT_SCRATCH/build.log.
set -eu
here=$(dirname "$0") tool=$1 folder=$2
shift 2

# In a container the user has no name, and so a JVM finds no home.
options="\"-Duser.home=$HOME\""
if [ -n "${PERFBOT_CA_BUNDLE:-}" ]; then
  javac -d "$PERFBOT_SCRATCH" "$here/TrustStore.java"
  java -cp "$PERFBOT_SCRATCH" perfbot.TrustStore "$PERFBOT_CA_BUNDLE" "$PERFBOT_SCRATCH/trust.jks"
  options="$options \"-Djavax.net.ssl.trustStore=$PERFBOT_SCRATCH/trust.jks\""
fi
export JAVA_TOOL_OPTIONS="${JAVA_TOOL_OPTIONS:-} $options"
# The official image sets this to a folder, which an older wrapper takes for arguments.
unset MAVEN_CONFIG

# Chooses the repository's wrapper, or where that can't fetch its release, the installed program.
choose() {
  wrapper=$folder/$1 program=$2
  if [ -f "$wrapper" ] && chmod +x "$wrapper" && said=$(cd "$folder" && "./$1" --version); then
    program=$PWD/$wrapper version=$said
  elif ! command -v "$program" >/dev/null; then
    echo "error: $program is not installed, and no $1 works. Install it, or give the suite an image that has it."
    return 1
  elif [ -f "$wrapper" ]; then
    echo "$1 doesn't work, so the installed $program builds."
  fi
}

run_maven() {
  version=
  choose mvnw mvn || return
  extension=$PERFBOT_SCRATCH/extension
  if [ ! -f "$extension/perfbot/MavenExtension.class" ]; then
    home=$(echo "${version:-$("$program" -B --version)}" | sed -n 's/^.*Maven home: //p')
    mkdir -p "$extension/META-INF/sisu"
    echo perfbot.MavenExtension >"$extension/META-INF/sisu/javax.inject.Named"
    # Maven passes over a class that is newer than it knows.
    javac -J-XX:TieredStopAtLevel=1 -source 8 -target 8 -Xlint:-options -proc:none -cp "$home/lib/*" \
      -d "$extension" "$here/MavenExtension.java" || return
  fi
  [ -z "${PERFBOT_MAVEN_MIRROR:-}" ] || set -- --global-settings "$here/mirror-settings.xml" "$@"
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" "$program" -B -Dstyle.color=never "-Dmaven.ext.class.path=$extension" \
    -Dorg.slf4j.simpleLogger.log.org.apache.maven.cli.transfer.Slf4jMavenTransferListener=warn "$@"
}

run_gradle() {
  choose gradlew gradle || return
  "$program" --no-daemon --console=plain --init-script "$here/describe.gradle" \
    -Dorg.gradle.configuration-cache=false -Dorg.gradle.unsafe.configuration-cache=false \
    -Dorg.gradle.unsafe.isolated-projects=false -Dorg.gradle.configureondemand=false \
    -Pkotlin.compiler.execution.strategy=in-process "$@" perfbotDescribe
}

status=$PERFBOT_SCRATCH/build.status
echo 0 >"$status"
{ "run_$tool" "$@" 2>&1 || echo $? >"$status"; } | tee "$PERFBOT_SCRATCH/build.log"
exit "$(cat "$status")"
