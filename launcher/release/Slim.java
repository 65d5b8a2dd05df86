import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Rewrites the jars in a folder for this platform alone, so that a wheel stays under PyPI's limit.
 * They are left uncompressed, since many small classes compress better together.
 */
final class Slim {
  private static final String NATIVE = ".*\\.(so|dll|dylib|jnilib)(_\\w+)?";
  private static final String SYSTEM =
      System.getProperty("os.name").startsWith("Mac")
          ? "(?i).*(darwin|mac|osx).*"
          : "(?i).*linux(?!-(musl|android)).*";
  private static final String PROCESSOR =
      System.getProperty("os.arch").equals("aarch64")
          ? ".*(aarch64|arm64|universal).*"
          : ".*(x86_64|amd64|universal).*";

  /** Signatures, which no longer hold, and the vocabularies that no tokens are counted with. */
  private static final String UNUSED = "META-INF/[^/]*\\.(SF|RSA)|.*/(?!cl100k)\\w+\\.tiktoken";

  private Slim() {}

  public static void main(String[] arguments) throws IOException {
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(arguments[0]), "*.jar")) {
      for (Path jar : jars) {
        Path draft = jar.resolveSibling("draft");
        rewrite(jar, draft, jar.getFileName().toString().startsWith("grainline-"));
        Files.move(draft, jar, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private static void rewrite(Path jar, Path draft, boolean own) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(draft))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        boolean foreign =
            name.matches(NATIVE) && !(name.matches(SYSTEM) && name.matches(PROCESSOR));
        if (!foreign && !name.matches(UNUSED)) {
          byte[] bytes = zip.getInputStream(entry).readAllBytes();
          ZipEntry copy = new ZipEntry(name);
          copy.setTime(entry.getTime());
          out.putNextEntry(copy);
          out.write(own || !name.endsWith(".class") ? bytes : withoutDebugTables(bytes));
        }
      }
    }
  }

  /** The names of parameters stay, since libraries read those. */
  private static byte[] withoutDebugTables(byte[] bytes) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            return new MethodVisitor(
                api, super.visitMethod(access, name, type, signature, exceptions)) {
              @Override
              public void visitLineNumber(int line, Label start) {}

              @Override
              public void visitLocalVariable(
                  String variable, String of, String generic, Label start, Label end, int index) {}
            };
          }
        };
    new ClassReader(bytes).accept(methods, 0);
    return writer.toByteArray();
  }
}
