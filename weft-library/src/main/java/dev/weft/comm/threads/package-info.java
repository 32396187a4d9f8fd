/// The engine whose ranks are threads of this JVM, with its deadlock watch.
///
/// May depend on `dev.weft.comm.engine` and `dev.weft.datatype`.
@NullMarked
package dev.weft.comm.threads;

import org.jspecify.annotations.NullMarked;
