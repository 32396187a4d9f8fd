/// Remote memory. A thread applies an access to the target's memory itself; a process sends it to
/// the target, which applies it with the same code. Arguments have been checked by then.
///
/// May depend on `dev.weft.comm.engine`, `dev.weft.comm.collective` and `dev.weft.datatype`.
@NullMarked
package dev.weft.comm.window;

import org.jspecify.annotations.NullMarked;
