package dev.weft.comm.engine;

/// Unwinds a rank whose job has failed elsewhere. It is an error so that a handler for exceptions
/// does not keep the rank going.
public final class JobAborted extends Error {
  private static final long serialVersionUID = 1;

  public JobAborted(Throwable cause) {
    super("the job has ended: " + cause, cause, false, true);
  }
}
