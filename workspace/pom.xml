<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.grainline</groupId>
    <artifactId>grainline</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>grainline-workspace</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-diff</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-documents</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-code</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.arcadedb</groupId>
      <artifactId>arcadedb-engine</artifactId>
    </dependency>
  </dependencies>
</project>
