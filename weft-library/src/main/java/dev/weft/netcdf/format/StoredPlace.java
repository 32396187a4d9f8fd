package dev.weft.netcdf.format;

/// What a header says about where one variable lies, before anyone has checked it.
///
/// @param entryOffset where the variable's entry starts in the header
/// @param vsizeOffset where its `vsize` field lies; `begin` follows that
/// @param vsize the stored size, which readers ignore
/// @param begin the stored offset of its data
record StoredPlace(long entryOffset, long vsizeOffset, long vsize, long begin) {}
