package dev.weft.comm;

import java.util.List;
import java.util.function.Supplier;

/// A send or a receive that can be started again and again. It begins inactive and needs no
/// freeing.
public final class PersistentRequest extends Request {
  private final Supplier<Operation> starter;

  PersistentRequest(Context context, String call, Supplier<Operation> starter) {
    super(context, call);
    this.starter = starter;
  }

  /// Starts the call, with what the buffer holds now.
  ///
  /// @throws CommException if the request is still active
  public void start() {
    if (isActive()) {
      throw context.error(ErrorClass.REQUEST, "cannot start " + this);
    }
    begin(starter.get());
  }

  /// Starts each request in turn.
  public static void startAll(List<PersistentRequest> requests) {
    requests.forEach(PersistentRequest::start);
  }
}
