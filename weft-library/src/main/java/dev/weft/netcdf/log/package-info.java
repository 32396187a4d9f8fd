/// The burst buffer: logs that take writes at once, drain them in the background, and survive a
/// kill. docs/burst-buffer.md gives their format. Knows nothing of schemas.
@NullMarked
package dev.weft.netcdf.log;

import org.jspecify.annotations.NullMarked;
