<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.grainline</groupId>
    <artifactId>grainline</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>grainline-tools</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-workspace</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Shares helpers of other modules' tests. A test jar would be missing from the launcher's build. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../io/src/test/java</root>
                <root>${project.basedir}/../diff/src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>grainline/tools/**</include>
                <include>grainline/io/http/StandIn.java</include>
                <include>grainline/diff/Project.java</include>
                <include>grainline/diff/Mutations.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
