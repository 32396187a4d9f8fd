/// Turns hints, the file system and the placement of ranks into the settings of an open file.
@NullMarked
package dev.weft.io.tuning;

import org.jspecify.annotations.NullMarked;
