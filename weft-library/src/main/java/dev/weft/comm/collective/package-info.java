/// The algorithms of collective calls and the kernels of reductions, written once over channels.
/// Arguments have been checked by the time they get here.
///
/// May depend on `dev.weft.comm.engine`, `dev.weft.comm.check` and `dev.weft.datatype`.
@NullMarked
package dev.weft.comm.collective;

import org.jspecify.annotations.NullMarked;
