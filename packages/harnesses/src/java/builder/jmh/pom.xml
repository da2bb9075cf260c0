<!-- The JMH that snippets get. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>perfbot</groupId>
  <artifactId>jmh</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>1.37</version>
    </dependency>
  </dependencies>
</project>
