/// The geometry of data: compact trees of byte runs, with no element types and no memory.
///
/// Depends on nothing else in Weft.
@NullMarked
package dev.weft.datatype.layout;

import org.jspecify.annotations.NullMarked;
