/// An open netCDF file below its public face: where variables lie, what is still to be filled, the
/// record count, and changes of schema. Knows nothing of selections.
@NullMarked
package dev.weft.netcdf.store;

import org.jspecify.annotations.NullMarked;
