package grainline.io.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactsTest {
  @TempDir Path home;
  @TempDir Path folder;

  private Path publish(String name, String suffix, String content) throws Exception {
    Path file =
        Files.createDirectories(home.resolve("mirror/acme/" + name + "/1"))
            .resolve(name + "-1" + suffix);
    byte[] sum =
        MessageDigest.getInstance("SHA-1").digest(content.getBytes(StandardCharsets.UTF_8));
    Files.writeString(Path.of(file + ".sha1"), HexFormat.of().formatHex(sum));
    return Files.writeString(file, content);
  }

  private void library(String name, String... needs) throws Exception {
    publish(name, ".jar", name);
    publish(
        name,
        ".pom",
        "<project><modelVersion>4.0.0</modelVersion><groupId>acme</groupId><artifactId>%s</artifactId><version>1</version><dependencies>%s</dependencies></project>"
            .formatted(
                name,
                String.join("", needs)
                    .replaceAll(
                        "(\\w+):(\\w+);",
                        "<dependency><groupId>acme</groupId><artifactId>$1</artifactId><version>1</version><scope>$2</scope></dependency>")));
  }

  private Artifacts mirrored() throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve(".m2")).resolve("settings.xml"),
        "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>%s</url></mirror></mirrors></settings>"
            .formatted(home.resolve("mirror").toUri()));
    return new Artifacts(Map.of("HOME", home.toString())::get);
  }

  @Test
  void aLibraryComesFromTheUsersMirrorWithWhatItNeedsToRun() throws Exception {
    library("driver", "wire:runtime;", "harness:test;");
    library("wire");
    mirrored().copy(List.of("acme:driver:1"), false, folder);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("driver-1.jar", "wire-1.jar");
  }

  @Test
  void aJarWithAClassifierComesAlone() throws Exception {
    library("driver", "wire:runtime;");
    publish("driver", "-all.jar", "everything");
    mirrored().copy(List.of("acme:driver:1:jar:all"), true, folder);
    assertThat(folder.toFile().list()).containsExactly("driver-1-all.jar");
  }

  @Test
  void aDamagedJarIsRefused() throws Exception {
    Files.writeString(publish("driver", ".jar", "whole"), "cut");
    assertThatThrownBy(() -> mirrored().copy(List.of("acme:driver:1"), true, folder))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Checksum");
    assertThat(folder).isEmptyDirectory();
  }
}
