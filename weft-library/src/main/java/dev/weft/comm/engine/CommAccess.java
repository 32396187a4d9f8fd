package dev.weft.comm.engine;

import dev.weft.Weft;
import dev.weft.comm.Comm;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Lets the library's other packages reach what [Comm] does not export.
public abstract class CommAccess {
  private static volatile @Nullable CommAccess instance;

  /// Called by [Comm] as it is initialised.
  public static void install(CommAccess access) {
    instance = access;
  }

  public static CommAccess get() {
    if (instance == null) {
      try {
        MethodHandles.lookup().ensureInitialized(Comm.class);
      } catch (IllegalAccessException e) {
        throw new AssertionError(e);
      }
    }
    return Objects.requireNonNull(instance);
  }

  /// See [Crew#of].
  public abstract Crew crew(Comm comm);

  /// Runs one rank's program on this thread, and cleans up what it leaves if it returns.
  public abstract void run(Engine engine, Weft.Body body) throws Throwable;
}
