package dev.weft.datatype.layout;

/// Adjacent bytes.
final class Run extends Layout {
  Run(long offset, long length) {
    super(offset, length, 0, length, Long.signum(length), grainOf(length), true, mix(1, length));
  }

  @Override
  Layout at(long newOrigin) {
    return new Run(newOrigin, size());
  }

  @Override
  long locate(long position) {
    return position;
  }

  @Override
  long restOfRun(long position) {
    return size() - position;
  }

  @Override
  long countBelow(long offset) {
    return offset;
  }

  @Override
  void emit(long start, long from, long to, RunSink sink) {
    sink.strided(start + from, to - from, 1, to - from);
  }

  @Override
  boolean sameContent(Layout other) {
    return other instanceof Run;
  }
}
