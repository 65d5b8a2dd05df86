# shellcheck shell=bash disable=SC2154 # The launcher sets $root and $build.
# The options that the JVM starts with.

# Sets $options for the command line given as arguments.
jvm_options() {
  local jars=$build/*
  if [[ -r $build/classpath ]]; then IFS= read -r jars <"$build/classpath" || true; fi
  options=(
    -cp "$jars"
    -XX:+UseSerialGC -Xms96m -Xmn64m -Xss16m -XX:-UsePerfData
    -Xlog:disable -XX:+DisplayVMOutputToStderr
    --enable-native-access=ALL-UNNAMED -Djava.util.logging.config.file=/dev/null
    -Dsun.misc.unsafe.memory.access=allow
    -Dslf4j.provider=org.slf4j.nop.NOPServiceProvider -Dslf4j.internal.verbosity=WARN
    "-Dgrainline.checkout=$root"
  )
  # The optimizing compiler pays for itself only in a process that lives long.
  local word
  for word in "$@"; do
    case $word in mcp | serve | root-cause) return ;; esac
  done
  # So does the code that reflection would otherwise generate for each constructor.
  options+=(-XX:TieredStopAtLevel=1 -Djdk.reflect.useNativeAccessorOnly=true)
}
