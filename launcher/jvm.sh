# shellcheck shell=bash disable=SC2154 # The launcher sets $root and $build.
# The options that the JVM starts with. Some exist only in some versions, or only on Linux.
# Each gain is in CPU time, for a search or a first index; docs/development.md has the method.

# Sets $options for the command line given as arguments.
jvm_options() {
  local jars=$build/*
  if [[ -r $build/classpath ]]; then IFS= read -r jars <"$build/classpath" || true; fi
  options=(
    -cp "$jars"
    -XX:+IgnoreUnrecognizedVMOptions
    # Long chains of CTEs and macros are walked by recursion.
    -Xss16m
    # With -Xmn below, a first index of Cal-ITP peaks at 272 MB, and at 304 MB with neither.
    -Xms96m
    # From JDK 25 on, objects are smaller by this.
    -XX:+UseCompactObjectHeaders
    -Xlog:disable -XX:+DisplayVMOutputToStderr
    --enable-native-access=ALL-UNNAMED -Djava.util.logging.config.file=/dev/null
    -Dsun.misc.unsafe.memory.access=allow
    -Dslf4j.provider=org.slf4j.nop.NOPServiceProvider -Dslf4j.internal.verbosity=WARN
    "-Dgrainline.checkout=$root"
  )
  local word life=short
  for word in "$@"; do
    case $word in serve) life=shared ;; mcp | root-cause) life=long ;; esac
    [[ $life == short ]] || break
  done
  if [[ $life == shared ]]; then
    # No answer should wait for a whole collection. A busy server on Cal-ITP peaks at 770 MB with
    # these, and at 940 MB with G1 left alone.
    options+=(
      -XX:+UnlockExperimentalVMOptions -XX:-PrintWarnings
      -XX:+UseG1GC -XX:MaxNewSize=64m -XX:MaxGCPauseMillis=15 -XX:+UseStringDeduplication
      -XX:GCTimeRatio=1 -XX:G1ExpandByPercentOfAvailable=1
      -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=30
      -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=75
    )
    # Nor should it wait for a refresh or the compiler. Linux heeds priorities only under this policy.
    # On 2 overloaded cores, p95 was 1.3 to 8.4 s with them (4 runs) and 7.1 to 7.7 s without (2 runs).
    if [[ $OSTYPE == linux* ]]; then
      options+=(-XX:ThreadPriorityPolicy=1 -XX:JavaPriority1_To_OSPriority=15 -XX:CompilerThreadPriority=10)
    fi
  else
    # A first index takes 4.3 s, and 4.9 s with G1.
    options+=(-XX:+UseSerialGC -Xmn64m -Dgrainline.trimHeap=true)
  fi
  if [[ $life == short ]]; then
    options+=(
      # The optimizing compiler pays only in a process that lives long: 0.41 s a search, not 0.63 s.
      -XX:TieredStopAtLevel=1
      # Reflection generates no code for each constructor: 0.41 s a search, not 0.49 s.
      -Djdk.reflect.useNativeAccessorOnly=true
      # It compiles what this command uses, not all that the training run did: 4.3 s an index, not 4.7 s.
      -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining
      # What survives one collection mostly lives to the end: 4.3 s an index, not 4.9 s.
      -XX:MaxTenuringThreshold=1
    )
  fi
}
