/// Turns the kinds of selection into layouts in a file. Pure.
@NullMarked
package dev.weft.netcdf.select;

import org.jspecify.annotations.NullMarked;
