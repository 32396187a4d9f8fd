/// Implements datatypes: their constructors, bounds and type signatures.
///
/// May depend on `dev.weft.datatype` and its `layout` package.
@NullMarked
package dev.weft.datatype.type;

import org.jspecify.annotations.NullMarked;
