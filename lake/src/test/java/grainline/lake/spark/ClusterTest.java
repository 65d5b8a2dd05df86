package grainline.lake.spark;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.io.plugin.Plugins;
import grainline.tools.frame.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole command, on a standalone master with two workers, all on loopback. */
class ClusterTest {
  @TempDir Path folder;
  @TempDir Path cluster;
  private final List<Process> servers = new ArrayList<>();

  @AfterEach
  void stop() throws InterruptedException {
    for (Process server : servers.reversed()) {
      server.descendants().forEach(ProcessHandle::destroyForcibly);
      server.destroyForcibly().waitFor();
    }
  }

  private void start(String name, String main, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-Dspark.master.rest.enabled=false",
                "-Djava.io.tmpdir=" + cluster,
                "-cp",
                cluster.resolve("jars") + "/*",
                "org.apache.spark.deploy." + main,
                "--host",
                "127.0.0.1",
                "--webui-port",
                "0"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(cluster.resolve(name + ".log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                cluster.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_SCALA_VERSION",
                "2.13",
                "JAVA_HOME",
                System.getProperty("java.home")));
    servers.add(builder.start());
  }

  private void await(String name, String text) throws Exception {
    Path log = cluster.resolve(name + ".log");
    for (int waited = 0; !Files.readString(log).contains(text); waited++) {
      assertThat(waited < 1000 && servers.stream().allMatch(Process::isAlive))
          .as(Files.readString(log))
          .isTrue();
      Thread.sleep(200);
    }
  }

  @Test
  void aLoadRunsOnTwoWorkersAndItsWarningBecomesACaveat() throws Exception {
    Workbench bench = new Workbench(folder).add("spark");
    // The workers are a plain Spark, so Delta must reach them with the job.
    Files.createDirectory(cluster.resolve("jars"));
    Files.createFile(cluster.resolve("RELEASE"));
    for (Path jar : Plugins.jars(Workbench.HOME.resolve("drivers/spark"))) {
      if (!jar.getFileName().toString().startsWith("delta-")) {
        Files.createSymbolicLink(cluster.resolve("jars").resolve(jar.getFileName()), jar);
      }
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String master = "spark://127.0.0.1:" + port;
    start("master", "master.Master", "--port", String.valueOf(port));
    await("master", "I have been elected leader");
    List<String> workers = List.of("one", "two");
    for (String name : workers) {
      start(
          name,
          "worker.Worker",
          "--cores",
          "1",
          "--memory",
          "1g",
          "--work-dir",
          cluster.resolve(name).toString(),
          master);
    }
    for (String name : workers) {
      await(name, "Successfully registered with master");
    }

    for (int file = 0; file < 4; file++) {
      bench.write(
          "raw/part" + file + ".csv", "id;total\n" + file + ";1,5\n" + (file == 0 ? "9;?\n" : ""));
    }
    bench.write(
        "pipeline.yml",
        "tables: {orders: {file: '*.csv', columns: {id: integer, total: double}, checks: [unique: id]}}");
    Outcome load =
        bench.run(
            "load",
            "from",
            "raw",
            "master",
            master,
            "conf",
            List.of(
                "spark.cores.max=2",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime=180s",
                "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
                "spark.log.level=INFO"));

    assertThat(load.text(false)).contains("published: version 0, 4 rows of 5 received, 1 rejected");
    assertThat(Files.readString(folder.resolve(".grainline/load.log")))
        .containsPattern("Finished task .*executor 0")
        .containsPattern("Finished task .*executor 1");
    assertThat(bench.query("select sum(total) from silver.orders")).isEqualTo("[[6.0]]");
    assertThat(bench.run("sql", "sql", "select count(*) from silver.orders").text(false))
        .contains("no_rejects: 1 of 5 rows could not be read");
  }
}
