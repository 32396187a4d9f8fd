package dev.weft.comm.engine;

/// An entry in the leak report.
public interface Tracked {
  /// Takes the entry off the report. Any thread may call it, any number of times.
  void release();
}
