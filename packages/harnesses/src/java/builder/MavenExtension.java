package perfbot;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javax.inject.Named;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;

/** Leaves out of a Maven build what makes no code, and describes its modules as `describe.gradle` does. */
@Named("perfbot")
public final class MavenExtension extends AbstractMavenLifecycleParticipant {
  private static final Pattern NEEDLESS = Pattern.compile(
      "(^|-)(enforcer|checkstyle|pmd|spotbugs|findbugs|rat|license|spotless|formatter|fmt|impsort|sortpom|jacoco|cobertura"
          + "|animal-sniffer|forbiddenapis|japicmp|revapi|modernizer|javadoc|source|site|gpg|cyclonedx|spdx|surefire|failsafe)"
          + "(-maven)?(-plugin)?$");

  @Override
  public void afterProjectsRead(MavenSession session) {
    List<String> withBenchmarks = Arrays.asList(System.getenv("PERFBOT_MODULES").split("\n"));
    for (MavenProject project : session.getProjects()) {
      project.getBuild().getPlugins().removeIf(plugin -> NEEDLESS.matcher(plugin.getArtifactId()).find());
      if (!withBenchmarks.contains(project.getBasedir().toPath().normalize().toString())) continue;
      for (Dependency dependency : project.getDependencies()) useOwn(dependency, project, session);
    }
  }

  /** With a published version of the repository's library, both sides would run the same code. */
  private static void useOwn(Dependency dependency, MavenProject user, MavenSession session) {
    for (MavenProject own : session.getProjects()) {
      boolean isSame =
          own.getGroupId().equals(dependency.getGroupId()) && own.getArtifactId().equals(dependency.getArtifactId());
      if (!isSame || own == user) continue;
      dependency.setVersion(own.getVersion());
      // It may name, or install, a jar that a script would have built.
      if (dependency.getSystemPath() != null) dependency.setScope("compile");
      dependency.setSystemPath(null);
      user.getBuild().getPlugins().removeIf(plugin -> installs(plugin, own));
    }
  }

  private static boolean installs(Plugin plugin, MavenProject own) {
    String name = "<artifactId>" + own.getArtifactId() + "</artifactId>";
    return plugin.getArtifactId().equals("maven-install-plugin")
        && plugin.getExecutions().stream().anyMatch(one -> String.valueOf(one.getConfiguration()).contains(name));
  }

  @Override
  public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
    if (session.getResult().hasExceptions()) return;
    List<String> lines = new ArrayList<>();
    for (MavenProject project : session.getProjects()) {
      List<String> classes =
          Arrays.asList(project.getBuild().getTestOutputDirectory(), project.getBuild().getOutputDirectory());
      List<String> classPath = new ArrayList<>(classes);
      project.setArtifactFilter(artifact -> artifact.getArtifactHandler().isAddedToClasspath());
      for (Artifact artifact : project.getArtifacts()) {
        if (artifact.getFile() != null) classPath.add(artifact.getFile().getPath());
      }
      String folder = project.getBasedir().getPath();
      lines.add(String.join("\t", folder, folder, String.join(File.pathSeparator, classes),
          String.join(File.pathSeparator, classPath)));
    }
    try {
      Files.write(Paths.get(System.getenv("PERFBOT_DESCRIPTION")), lines, StandardOpenOption.APPEND);
    } catch (IOException error) {
      throw new MavenExecutionException("The modules could not be described.", error);
    }
  }
}
