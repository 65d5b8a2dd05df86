package grainline.tools.code;

import grainline.tools.Shop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One small program, written in each language. */
enum Sample {
  RUST(
      "goods::stock::Item",
      "goods::menu::Item",
      "goods/src/stock.rs",
      "till/src/lib.rs",
      "pub fn (((",
      "// @generated"),
  PYTHON(
      "goods.stock.Item",
      "goods.menu.Item",
      "goods/stock.py",
      "till.py",
      "def (((",
      "# @generated"),
  JAVA(
      "goods.stock.Item",
      "goods.menu.Item",
      "goods/stock/Item.java",
      "till/Till.java",
      "class (((",
      "// @generated"),
  TYPESCRIPT(
      "goods/stock.Item",
      "goods/menu.Item",
      "goods/stock.ts",
      "till.ts",
      "function (((",
      "// @generated");

  final String item;
  final String namesake;
  final String itemFile;
  final String userFile;
  final String nonsense;
  final String generated;

  Sample(
      String item,
      String namesake,
      String itemFile,
      String userFile,
      String nonsense,
      String generated) {
    this.item = item;
    this.namesake = namesake;
    this.itemFile = itemFile;
    this.userFile = userFile;
    this.nonsense = nonsense;
    this.generated = generated;
  }

  Map<String, String> files() {
    Path root = Path.of("../code/src/test/resources/samples", name().toLowerCase(Locale.ROOT));
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(root.relativize(file).toString().replace('\\', '/'), Files.readString(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  Shop writeTo(Path root) {
    Shop shop = new Shop(root);
    files().forEach(shop::write);
    return shop;
  }

  String extension() {
    return itemFile.substring(itemFile.lastIndexOf('.'));
  }
}
