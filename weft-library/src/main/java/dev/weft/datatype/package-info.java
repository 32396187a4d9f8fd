/// Describes where data lies, in memory and in files: datatypes, buffers and packing.
///
/// Depends on no other layer of Weft.
@NullMarked
package dev.weft.datatype;

import org.jspecify.annotations.NullMarked;
