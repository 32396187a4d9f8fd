package dev.weft.io.transfer;

import dev.weft.comm.engine.Job;
import java.io.IOException;
import java.util.concurrent.ExecutionException;

/// Lambdas that may throw `IOException`.
public final class Io {
  private Io() {}

  /// Waits for a background job, and throws what it threw.
  public static <T> T await(Job<T> job) throws IOException {
    try {
      return job.await();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException checked -> throw checked;
        case RuntimeException unchecked -> throw unchecked;
        case Error error -> throw error;
        case null, default -> throw new IllegalStateException(e);
      }
    }
  }

  @FunctionalInterface
  public interface Action {
    void run() throws IOException;
  }

  @FunctionalInterface
  public interface Source<T> {
    T get() throws IOException;
  }

  @FunctionalInterface
  public interface Sink<T> {
    void accept(T value) throws IOException;
  }

  @FunctionalInterface
  public interface Step<T> {
    T apply(T value) throws IOException;
  }
}
