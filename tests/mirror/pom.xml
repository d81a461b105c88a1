<!-- Only names the jars of the test server. Nothing is built or shipped from it. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>erstwhile</groupId>
  <artifactId>test-neo4j</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
