# shellcheck shell=bash disable=SC2154 # The launcher sets $root and $build.
# The options that the JVM starts with. Some exist only in some versions, or only on Linux.

# Sets $options for the command line given as arguments.
jvm_options() {
  local jars=$build/*
  if [[ -r $build/classpath ]]; then IFS= read -r jars <"$build/classpath" || true; fi
  options=(
    -cp "$jars"
    -XX:+IgnoreUnrecognizedVMOptions -Xms96m -Xss16m -XX:-UsePerfData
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
    # No answer should wait for a whole collection. Left alone, G1 would grow the heap to many times
    # what is in use, and so would the C library's arenas.
    export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}
    options+=(
      -XX:+UnlockExperimentalVMOptions -XX:-PrintWarnings
      -XX:+UseG1GC -XX:MaxNewSize=64m -XX:MaxGCPauseMillis=15 -XX:+UseStringDeduplication
      -XX:GCTimeRatio=1 -XX:G1ExpandByPercentOfAvailable=1
      -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=30
      -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=75
    )
    # Nor should it wait for a refresh or the compiler. Linux heeds priorities only under this policy.
    if [[ $OSTYPE == linux* ]]; then
      options+=(-XX:ThreadPriorityPolicy=1 -XX:JavaPriority1_To_OSPriority=15 -XX:CompilerThreadPriority=10)
    fi
  else
    options+=(-XX:+UseSerialGC -Xmn64m)
  fi
  # The optimizing compiler pays for itself only in a process that lives long. So does the code that
  # reflection would otherwise generate for each constructor.
  if [[ $life == short ]]; then
    options+=(-XX:TieredStopAtLevel=1 -Djdk.reflect.useNativeAccessorOnly=true)
    # It compiles early what this command uses, and not all that the training run did. What survives
    # one collection mostly lives to the end.
    options+=(
      -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining -XX:Tier3InvocationThreshold=100
      -XX:Tier3MinInvocationThreshold=40 -XX:Tier3CompileThreshold=800 -XX:Tier3BackEdgeThreshold=4000
      -XX:MaxTenuringThreshold=1 -XX:+UseTransparentHugePages
    )
  fi
}
