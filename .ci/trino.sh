# shellcheck shell=bash
# A throwaway Trino server on loopback that reads Delta tables, for the tests. It comes from
# conda-forge through micromamba, unless TRINO_PREFIX names an environment that has it.

# Starts a server with the catalog `lake`, and exports its URL as GRAINLINE_TEST_TRINO.
start_trino() {
  local port prefix home
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  trino_folder=$(mktemp -d /tmp/grainline-trino.XXXXXX)
  prefix=${TRINO_PREFIX:-$trino_folder/conda}
  [[ -d $prefix ]] || micromamba create -q -y -p "$prefix" -c conda-forge trino-server=434
  home=$prefix/opt/trino-server
  mkdir -p "$trino_folder"/{etc/catalog,plugin,metastore}
  # With this one plug-in it starts in a fraction of the time.
  ln -s "$home/plugin/delta-lake" "$trino_folder/plugin/"
  cat >"$trino_folder/etc/config.properties" <<SETTINGS
coordinator=true
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=$port
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:$port
web-ui.enabled=false
SETTINGS
  cat >"$trino_folder/etc/catalog/lake.properties" <<SETTINGS
connector.name=delta_lake
hive.metastore=file
hive.metastore.catalog.dir=file://$trino_folder/metastore
delta.register-table-procedure.enabled=true
SETTINGS
  (cd "$trino_folder" && exec "$prefix/bin/java" -Xmx2g -XX:+UseG1GC -XX:TieredStopAtLevel=1 \
    -XX:ReservedCodeCacheSize=256m -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 \
    -Dconfig=etc/config.properties -cp "$home/lib/*" io.trino.server.TrinoServer) >"$trino_folder/log" 2>&1 &
  trino_process=$!
  local waited=0
  until grep -qs 'SERVER STARTED' "$trino_folder/log"; do
    if ! kill -0 "$trino_process" || ((++waited > 300)); then tail -n 40 "$trino_folder/log" && return 1; fi
    sleep 1
  done
  export GRAINLINE_TEST_TRINO="jdbc:trino://127.0.0.1:$port/lake?user=test"
}

stop_trino() {
  [[ -n ${trino_folder:-} ]] || return 0
  if [[ -n ${trino_process:-} ]] && kill "$trino_process"; then wait "$trino_process" || true; fi
  rm -rf "$trino_folder"
  unset trino_folder trino_process GRAINLINE_TEST_TRINO
}
