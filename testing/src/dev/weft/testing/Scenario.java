package dev.weft.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Marks a static method that every rank of a job runs as one test. It takes a `Comm`, and may also
/// take a `Path`: an empty folder that the ranks share. See [Scenarios].
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scenario {
  /// Smaller jobs leave the scenario out.
  int minRanks() default 1;

  /// Larger jobs leave the scenario out.
  int maxRanks() default Integer.MAX_VALUE;
}
