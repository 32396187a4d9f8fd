/// The costly checks on messages that `weft.check=true` turns on, for every engine.
///
/// May depend on `dev.weft.comm.engine` and `dev.weft.datatype`.
@NullMarked
package dev.weft.comm.check;

import org.jspecify.annotations.NullMarked;
