package dev.weft.cli.gen;

import java.io.IOException;

/// A fault in CDL text. Its message says where, and shows the line.
final class CdlException extends IOException {
  private static final long serialVersionUID = 1;

  CdlException(String message) {
    super(message);
  }
}
