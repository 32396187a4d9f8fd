/// `weft gen`: makes a netCDF file from CDL text, in one pass. May depend on the library's exported
/// API, `decimal` and `support`.
@NullMarked
package dev.weft.cli.gen;

import org.jspecify.annotations.NullMarked;
