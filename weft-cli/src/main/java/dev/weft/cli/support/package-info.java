/// The habits that all commands share. May depend on the library's exported packages, and on no
/// command.
@NullMarked
package dev.weft.cli.support;

import org.jspecify.annotations.NullMarked;
