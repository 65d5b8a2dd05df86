package grainline.io.plugin;

import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import grainline.io.http.Proxies;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.Proxy;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.util.filter.DependencyFilterUtils;
import org.eclipse.aether.util.repository.AuthenticationBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Downloads libraries with Maven's resolver, which needs no Maven. The mirrors, proxies and
 * credentials of {@code ~/.m2/settings.xml} apply.
 */
public record Artifacts(Function<String, @Nullable String> environment) {
  /**
   * Copies jars into a folder, each checked against its checksum.
   *
   * @param coordinates each is group:artifact:version, perhaps followed by :type:classifier
   * @param alone whether to leave out what they depend on
   */
  public void copy(List<String> coordinates, boolean alone, Path folder) throws IOException {
    String home =
        Objects.requireNonNullElse(environment.apply("HOME"), System.getProperty("user.home"));
    ContextOverrides settings =
        ContextOverrides.create()
            .withUserSettings(true)
            .withMavenUserHomeOverride(Path.of(home, ".m2"))
            .checksumPolicy(ContextOverrides.ChecksumPolicy.FAIL)
            .ignoreArtifactDescriptorRepositories(true)
            .build();
    List<Artifact> wanted =
        coordinates.stream()
            .<Artifact>map(
                each ->
                    new DefaultArtifact(each.replaceFirst("^([^:]+:[^:]+)(:[^:]+)(:.+)", "$1$3$2")))
            .toList();
    try (Context maven = new StandaloneStaticRuntime().create(settings)) {
      for (ArtifactResult result : resolve(maven, wanted, alone)) {
        Path jar = result.getArtifact().getFile().toPath();
        Files.copy(
            jar, folder.resolve(jar.getFileName().toString()), StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (RepositoryException | IllegalStateException | Proxies.Malformed e) {
      throw new IOException(String.valueOf(e.getMessage()).replaceAll("//[^/@ ]*@", "//"), e);
    }
  }

  private List<ArtifactResult> resolve(Context maven, List<Artifact> wanted, boolean alone)
      throws RepositoryException {
    List<RemoteRepository> remotes =
        maven.remoteRepositories().stream().map(this::proxied).toList();
    return alone
        ? maven
            .repositorySystem()
            .resolveArtifacts(
                maven.repositorySystemSession(),
                wanted.stream().map(each -> new ArtifactRequest(each, remotes, "")).toList())
        : maven
            .repositorySystem()
            .resolveDependencies(
                maven.repositorySystemSession(),
                new DependencyRequest(
                    new CollectRequest(
                        wanted.stream().map(each -> new Dependency(each, "compile")).toList(),
                        List.of(),
                        remotes),
                    DependencyFilterUtils.classpathFilter("runtime")))
            .getArtifactResults();
  }

  /** A proxy of the settings wins over the environment's. */
  private RemoteRepository proxied(RemoteRepository remote) {
    return remote.getProxy() != null || !remote.getProtocol().startsWith("http")
        ? remote
        : new Proxies(environment)
            .of(URI.create(remote.getUrl()))
            .map(
                server ->
                    new Proxy(
                        Proxy.TYPE_HTTP,
                        server.host(),
                        server.port(),
                        server.user().isEmpty()
                            ? null
                            : new AuthenticationBuilder()
                                .addUsername(server.user())
                                .addPassword(server.password())
                                .build()))
            .map(proxy -> new RemoteRepository.Builder(remote).setProxy(proxy).build())
            .orElse(remote);
  }
}
