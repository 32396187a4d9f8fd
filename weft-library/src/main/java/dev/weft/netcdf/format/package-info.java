/// The classic netCDF format: the header's encoding, its limits, and where each variable lies.
///
/// Pure: it opens no file and sends no message. May depend only on the schema types of
/// `dev.weft.netcdf`.
@NullMarked
package dev.weft.netcdf.format;

import org.jspecify.annotations.NullMarked;
