package dev.weft.comm.engine;

import java.security.CodeSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The place where a program called into the library.
///
/// @param call the library's method, such as `recv`
/// @param caller the program's line, or null on a thread that runs only the library
public record CallSite(String call, @Nullable StackTraceElement caller) {
  /// Finds the innermost call from the program in a stack.
  public static CallSite of(StackTraceElement[] stack) {
    String call = "";
    for (StackTraceElement frame : stack) {
      if (inLibrary(frame)) {
        call = frame.getMethodName();
      } else if (!call.isEmpty() && !inPlatform(frame)) {
        return new CallSite(call, frame);
      }
    }
    return new CallSite(call, null);
  }

  @Override
  public String toString() {
    return caller == null
        ? "no line of the program"
        : caller.getFileName() + ":" + caller.getLineNumber() + " (" + call + ")";
  }

  private static boolean inPlatform(StackTraceElement frame) {
    return "java.base".equals(frame.getModuleName());
  }

  /// Goes by where a class came from, since tools and tests share the library's package prefix.
  private static boolean inLibrary(StackTraceElement frame) {
    if (!frame.getClassName().startsWith("dev.weft.")) {
      return false;
    }
    // A lambda's hidden class is named after its host.
    String name = frame.getClassName().replaceFirst("\\$\\$Lambda.*", "");
    try {
      Class<?> type = Class.forName(name, false, CallSite.class.getClassLoader());
      return Objects.equals(source(type), source(CallSite.class));
    } catch (ClassNotFoundException _) {
      return false;
    }
  }

  private static @Nullable CodeSource source(Class<?> type) {
    return type.getProtectionDomain().getCodeSource();
  }
}
