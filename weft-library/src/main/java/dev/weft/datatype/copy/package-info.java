/// Moves bytes between layouts, swapping and converting them on the way.
///
/// May depend on `dev.weft.datatype` and its `layout` and `type` packages.
@NullMarked
package dev.weft.datatype.copy;

import org.jspecify.annotations.NullMarked;
