# shellcheck shell=bash disable=SC2154 # The launcher sets $root, $release and $builds.
# Builds Grainline for the launcher. Each build gets a folder of its own that never changes
# afterwards, so a running server keeps its jars while a newer build is made. A release comes with
# its jars, so its build holds only what makes it start fast, and lies in the user's cache.

# shellcheck source=launcher/jdk.sh
. "$root/launcher/jdk.sh"

fail() {
  printf '%s\n' "error: $1" "${@:2}" >&2
  exit 2
}

# Builds, unless another launcher does so while this one waits for its turn.
build_once() {
  if ! mkdir -p "$builds" 2>/dev/null || [[ ! -w $builds ]]; then
    [[ -n $release ]] ||
      fail "cannot write to $builds." "Run $root/grainline once as the user who owns that folder."
    java=$(find_runtime) || exit 2
    java+=/bin/java build=$root/lib
    return
  fi
  (
    take_lock
    current_build || make_build
  ) </dev/null >&2 || exit 2
  # A file saved during the build leaves it stale for the next start, but it is whole.
  current_build || true
}

take_lock() {
  local waiting="grainline: waiting for another build to finish" holder
  if command -v flock >/dev/null; then
    exec 9>"$builds/lock"
    flock -n 9 || { echo "$waiting" && flock 9; }
    return
  fi
  until ln -s "$$" "$builds/holder" 2>/dev/null; do
    holder=$(readlink "$builds/holder") || continue
    kill -0 "$holder" 2>/dev/null || rm -f "$builds/holder"
    [[ -z $waiting ]] || echo "$waiting"
    waiting=''
    sleep 1
  done
  trap 'rm -f "$builds/holder"' EXIT
}

# Prints the home of the Java that a release runs on: its own, else any that is new enough.
find_runtime() {
  if [[ -x $root/runtime/bin/java ]]; then echo "$root/runtime"; else find_java java; fi
}

make_build() {
  local jdk
  if [[ -n $release ]]; then jdk=$(find_runtime); else jdk=$(find_jdk); fi || exit 2
  [[ -n $release ]] || command -v mvn >/dev/null ||
    fail "Grainline is built with Maven, and mvn is not on the PATH." \
      "Install it with apt install maven or brew install maven."
  java=$jdk/bin/java
  build=$(mktemp -d "$builds/build.XXXXXX") && chmod 755 "$build" && touch "$build/started" || exit 2

  local classes="$root/lib/*"
  if [[ -z $release ]]; then
    compile "$jdk"
    classes=$root/app/target/classes
  fi
  "$java" -cp "$classes" grainline.app.launch.Assemble "$root" "$build" ||
    fail "could not assemble the build in $build."
  [[ -n ${GRAINLINE_SKIP_WARM_UP:-} ]] || cache_classes "$(java_version "$jdk")"

  printf '%s\n' "${build##*/}" "$java" "$root" >"$builds/next" && mv "$builds/next" "$builds/current"
  remove_old_builds
}

compile() {
  echo "grainline: building with JDK $(java_version "$1"); the first build also downloads libraries"
  if ! JAVA_HOME=$1 MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}" \
    mvn -B -ntp -f "$root/pom.xml" -Plauncher -Dmaven.test.skip=true package \
    >"$builds/maven.log" 2>&1; then
    rm -rf "$build"
    grep -m 12 'ERROR' "$builds/maven.log" || tail -n 12 "$builds/maven.log"
    fail "the build failed. The whole log is in $builds/maven.log."
  fi
}

# Runs the common commands once and saves the loaded classes. Without them a search takes 0.77 s of
# CPU in place of 0.41 s.
cache_classes() {
  local cache=$build/classes.jsa option=ArchiveClassesAtExit
  if (($1 >= 25)); then cache=$build/classes.aot option=AOTCacheOutput; fi
  echo "grainline: caching classes for fast start-up"
  jvm_options
  "$java" "${options[@]}" "-XX:$option=$cache" grainline.app.launch.WarmUp \
    >"$build/warm-up.log" 2>&1 || rm -f "$cache"
}

# Keeps the newest three, for servers that are still running on them.
remove_old_builds() {
  local old
  # shellcheck disable=SC2012 # The names come from mktemp.
  (cd "$builds" && ls -dt build.* | tail -n +4) | while read -r old; do
    rm -rf "${builds:?}/$old"
  done
}
