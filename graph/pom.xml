<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.grainline</groupId>
    <artifactId>grainline</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>grainline-graph</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-io</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>nl.cwts</groupId>
      <artifactId>networkanalysis</artifactId>
    </dependency>
  </dependencies>
</project>
