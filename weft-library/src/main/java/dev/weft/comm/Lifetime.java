package dev.weft.comm;

import dev.weft.comm.engine.Tracked;
import org.jspecify.annotations.Nullable;

/// What closing a communicator involves.
final class Lifetime {
  final CommAttributes attributes = new CommAttributes();
  private final Context context;
  private final @Nullable Tracked tracked;

  /// @param origin the call that made the communicator, or null if `Weft.run` owns it
  Lifetime(Context context, @Nullable String origin) {
    this.context = context;
    tracked =
        origin == null
            ? null
            : context
                .owner
                .leaks()
                .shouldClose("a communicator from " + origin + " was not closed", this::end);
  }

  /// The program's `close`, which leaves alone what `Weft.run` owns.
  void close() {
    if (tracked != null) {
      tracked.release();
      end();
    }
  }

  void end() {
    try {
      attributes.clear();
    } finally {
      context.close();
    }
  }
}
