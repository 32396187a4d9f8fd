package dev.weft.comm;

/// A fault in message passing.
public final class CommException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorClass errorClass;

  /// An error of the given class.
  public CommException(ErrorClass errorClass, String message) {
    super(message);
    this.errorClass = errorClass;
  }

  /// MPI's class for this error.
  public ErrorClass errorClass() {
    return errorClass;
  }
}
