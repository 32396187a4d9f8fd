package dev.weft.cli;

import dev.weft.cli.copy.CopyCommand;
import dev.weft.cli.diff.DiffCommand;
import dev.weft.cli.dump.DumpCommand;
import dev.weft.cli.support.Launcher;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/// The calls that name nothing but their files. They are typed all day, and the parser's reflection
/// would double their time.
final class PlainCall {
  private PlainCall() {}

  /// The command for `args`, or null if they need the parser.
  static @Nullable Callable<Integer> of(String... args) {
    if (args.length < 2 || Launcher.startedThisProcess()) {
      return null;
    }
    boolean header = args[0].equals("dump") && args[1].equals("-h");
    List<Path> files = new ArrayList<>();
    for (int i = header ? 2 : 1; i < args.length; i++) {
      if (args[i].startsWith("-") || args[i].endsWith("/")) {
        return null;
      }
      try {
        files.add(Path.of(args[i]));
      } catch (InvalidPathException _) {
        return null; // The parser explains.
      }
    }
    return switch (args[0]) {
      case "dump" -> files.size() == 1 ? new DumpCommand(files.getFirst(), header) : null;
      case "copy" -> files.size() == 2 ? new CopyCommand(files.get(0), files.get(1)) : null;
      case "diff" -> files.size() == 2 ? new DiffCommand(files.get(0), files.get(1)) : null;
      default -> null;
    };
  }
}
