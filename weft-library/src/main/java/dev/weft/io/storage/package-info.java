/// Positional reads and writes, and locks. Knows nothing of ranks or layouts.
@NullMarked
package dev.weft.io.storage;

import org.jspecify.annotations.NullMarked;
