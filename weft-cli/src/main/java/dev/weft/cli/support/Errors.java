package dev.weft.cli.support;

import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Model.CommandSpec;

/// Turns whatever a command throws into a message without a stack trace.
///
/// A command reports trouble by throwing any exception with a good message, or picocli's
/// `ParameterException` for misuse. `WEFT_TRACE=1` in the environment adds the stack trace.
public final class Errors {
  /// A failure that this process or another has already printed.
  static final class Reported extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private Errors() {}

  /// Prints `failure` on the command's standard error and returns the status to exit with.
  public static int report(CommandSpec command, Throwable failure) {
    if (failure instanceof Reported) {
      return command.exitCodeOnExecutionException();
    }
    PrintWriter err = command.commandLine().getErr();
    // Which thread met the trouble is of no use to anybody.
    String message =
        Launcher.startedThisProcess()
            ? describe(failure)
            : describe(failure).replaceFirst(" \\(rank \\d+\\)$", "");
    err.println(command.qualifiedName() + ": " + message);
    if (System.getenv("WEFT_TRACE") != null) {
      failure.printStackTrace(err);
    }
    err.flush();
    return command.exitCodeOnExecutionException();
  }

  /// What went wrong, in a user's words.
  public static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null && onlyWraps(failure, cause)) {
      return describe(cause);
    }
    String message = failure.getMessage();
    return switch (failure) {
      case FileSystemException e when e.getReason() == null -> message + ": " + reason(e);
      case OutOfMemoryError _ ->
          "out of memory (" + message + "); raise the limit with WEFT_JAVA_OPTS=-Xmx8g or the like";
      default -> message == null || message.isBlank() ? failure.toString() : message;
    };
  }

  private static boolean onlyWraps(Throwable failure, Throwable cause) {
    return failure instanceof UncheckedIOException
        || failure instanceof ExecutionException
        || failure instanceof CompletionException
        || cause.toString().equals(failure.getMessage());
  }

  private static String reason(FileSystemException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "file exists";
      case NotDirectoryException _ -> "not a directory";
      default -> failure.getClass().getSimpleName();
    };
  }
}
