package dev.weft.comm;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/// What the scenarios share.
final class Fixtures {
  private Fixtures() {}

  static int next(Comm comm) {
    return (comm.rank() + 1) % comm.size();
  }

  static int previous(Comm comm) {
    return (comm.rank() + comm.size() - 1) % comm.size();
  }

  static int last(Comm comm) {
    return comm.size() - 1;
  }

  static void assertFails(ErrorClass expected, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            CommException.class,
            e -> Assertions.assertThat(e.errorClass()).as("%s", e).isEqualTo(expected));
  }

  /// Makes no call of Weft until a file exists, as a rank that computes would not.
  static void stayOutsideUntil(Path file) throws InterruptedException {
    while (!Files.exists(file)) {
      Thread.sleep(1);
    }
  }
}
