/// Moves bytes between ranks and one shared file: views, file pointers and hints, as in MPI-IO.
///
/// May depend on `dev.weft.datatype` and `dev.weft.comm`; knows nothing of netCDF.
@NullMarked
package dev.weft.io;

import org.jspecify.annotations.NullMarked;
