# Generates JMH's code for classes whose build has not: generate.sh OUTPUT CLASS_PATH CLASS_FOLDER...
# The Gradle plug-in does that in a task of its own, and from Java 23 on, javac runs no processor unasked.
set -eu
output=$1 class_path=$2
shift 2

for classes; do
  [ ! -s "$classes/META-INF/BenchmarkList" ] || continue
  grep -rqs 'Lorg/openjdk/jmh/annotations/Benchmark;' "$classes" || continue
  sources=$output-sources
  rm -rf "$sources"
  mkdir -p "$output" "$sources"
  case $class_path in
    *jmh-generator-annprocess*)
      (cd "$classes" && find . -name '*.class' ! -name '*[$-]*' | sed 's|^\./||; s|\.class$||; s|/|.|g') >"$sources/list"
      javac -nowarn -cp "$output:$class_path" -processor org.openjdk.jmh.generators.BenchmarkProcessor \
        -s "$sources" -d "$output" "@$sources/list"
      ;;
    *jmh-generator-bytecode*)
      java -cp "$class_path" org.openjdk.jmh.generators.bytecode.JmhBytecodeGenerator "$classes" "$sources" "$output" default
      find "$sources" -name '*.java' | sed 's/.*/"&"/' >"$sources/list"
      javac -nowarn -proc:none -cp "$class_path" -d "$output" "@$sources/list"
      ;;
    *)
      echo "error: nothing generates JMH's code for $classes. Add jmh-generator-annprocess to its dependencies."
      exit 1
      ;;
  esac
  rm -r "$sources"
done
