package grainline.io.plugin;

import grainline.io.file.FileTrees;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each added library a class loader of its own, which lasts as long as the process. */
public final class Plugins {
  private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private Plugins() {}

  /** The jars in a folder, or none if there is no such folder. */
  public static List<Path> jars(Path folder) throws IOException {
    return Files.isDirectory(folder) ? FileTrees.list(folder.toRealPath(), ".jar") : List.of();
  }

  /** The library in a folder, which sees none of Grainline's classes. */
  public static ClassLoader load(Path folder) throws IOException {
    return loader(jars(folder), ClassLoader.getPlatformClassLoader());
  }

  /**
   * The library in a folder, with the packages of Grainline's own {@link Companion} code for it.
   */
  public static ClassLoader load(Path folder, List<String> packages) throws IOException {
    List<Path> jars = new ArrayList<>(jars(folder));
    jars.add(Companion.jar(folder, packages));
    return loader(jars, Plugins.class.getClassLoader());
  }

  private static ClassLoader loader(List<Path> jars, ClassLoader parent) throws IOException {
    if (jars.isEmpty()) {
      throw new IOException("no jar is installed");
    }
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = jars.get(i).toUri().toURL();
    }
    return LOADERS.computeIfAbsent(jars, key -> new URLClassLoader(urls, parent));
  }
}
