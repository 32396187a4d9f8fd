/// Finds the launcher's MPI library and calls it, whichever binary interface it has. All native
/// calls of message passing are here.
///
/// May depend on the exceptions of `dev.weft.comm`.
@NullMarked
package dev.weft.comm.mpi.binding;

import org.jspecify.annotations.NullMarked;
