package dev.weft.cli;

import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;

/// The library as a module, although tests have it on the class path.
final class Library {
  private Library() {}

  /// Its jar, or its folder of classes.
  static Path location() {
    String file = Library.class.getResource("/dev/weft/package-info.class").toString();
    String root = file.replaceFirst("^jar:", "").replaceFirst("!?/dev/weft/[^/]*$", "");
    return new File(java.net.URI.create(root)).toPath();
  }

  static ModuleDescriptor descriptor() {
    return ModuleFinder.of(location()).find("dev.weft").orElseThrow().descriptor();
  }

  static List<String> exports() {
    return descriptor().exports().stream().map(ModuleDescriptor.Exports::source).toList();
  }
}
