package dev.weft.io.transfer;

import java.io.IOException;

/// Lambdas that may throw `IOException`.
public final class Io {
  private Io() {}

  @FunctionalInterface
  public interface Action {
    void run() throws IOException;
  }

  @FunctionalInterface
  public interface Source<T> {
    T get() throws IOException;
  }

  @FunctionalInterface
  public interface Step<T> {
    T apply(T value) throws IOException;
  }
}
