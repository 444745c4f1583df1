<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <baseDirectory>tidemark-${project.version}</baseDirectory>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <excludes>
        <exclude>org.apache.hadoop:hadoop-client-*</exclude>
        <exclude>org.duckdb:duckdb_jdbc</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/hadoop</outputDirectory>
      <scope>runtime</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>org.apache.hadoop:hadoop-client-*</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/sql</outputDirectory>
      <outputFileNameMapping>duckdb.jar</outputFileNameMapping>
      <scope>runtime</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>org.duckdb:duckdb_jdbc</include>
      </includes>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/src/main/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../embedded-metastore/target/metastore-lib</directory>
      <outputDirectory>metastore-lib</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../examples</directory>
      <outputDirectory>examples</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../docs</directory>
      <outputDirectory>docs</outputDirectory>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>${project.basedir}/../README.md</source>
    </file>
    <file>
      <source>${project.basedir}/../LICENSE</source>
    </file>
  </files>
</assembly>
