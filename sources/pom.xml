<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.grainline</groupId>
    <artifactId>grainline</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>grainline-sources</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-jinja</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-graph</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-warehouse</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.bonede</groupId>
      <artifactId>tree-sitter-python</artifactId>
    </dependency>
  </dependencies>
</project>
