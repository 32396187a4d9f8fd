package dev.weft.io;

/// What a seek counts from.
public enum Whence {
  /// The first element of the view.
  START,
  /// Where the pointer is.
  CURRENT,
  /// The first element of the view that lies wholly past the end of the file.
  END
}
