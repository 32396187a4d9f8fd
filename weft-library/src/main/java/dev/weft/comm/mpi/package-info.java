/// The engine whose ranks are the processes of an MPI job, through `java.lang.foreign`. MPI matches
/// and carries plain bytes; layouts, collectives and windows stay in Java, as on threads.
///
/// May depend on `dev.weft.comm.engine`, `dev.weft.comm.mpi.binding` and `dev.weft.datatype`.
@NullMarked
package dev.weft.comm.mpi;

import org.jspecify.annotations.NullMarked;
