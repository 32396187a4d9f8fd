/// `weft dump`: prints a netCDF file as CDL, byte for byte as netCDF-C's `ncdump` does. May depend
/// on the library's exported API, `decimal` and `support`.
@NullMarked
package dev.weft.cli.dump;

import org.jspecify.annotations.NullMarked;
